import type { Cloud } from '../compute';
import { POSE_STRIDE, type PosePath } from '../pose-path';
import { DeviceCloud, POINT_BYTES, pointsOf } from './cloud';
import type { Gpu } from './gpu';
import { GROUP } from './layout';
import type { Lease } from './pool';

const SEGMENT_STRIDE = 20;
const KEPT_PATHS = 8;

export const lastSegmentOf = ({ poses }: PosePath): number => poses.length / POSE_STRIDE - 2;

/** As `Segment` in path.wgsl. */
function packSegments(path: PosePath): Float32Array {
  const { start, step, poses } = path;
  const packed = new Float32Array(SEGMENT_STRIDE * (lastSegmentOf(path) + 1));
  for (let segment = 0, to = 0; to < packed.length; segment++, to += SEGMENT_STRIDE) {
    const [at, next] = [POSE_STRIDE * segment, POSE_STRIDE * (segment + 1)];
    for (let k = 0; k < 4; k++) {
      const value = k < 3 ? poses[at + k] : start + segment * step;
      packed[to + k] = value;
      packed[to + 4 + k] = value - packed[to + k];
      packed[to + 8 + k] = k < 3 ? poses[next + k] - value : 1 / step;
      packed[to + 12 + k] = poses[at + 4 + k];
      packed[to + 16 + k] = poses[next + 4 + k] - poses[at + 4 + k];
    }
  }
  return packed;
}

/** Uploads paths, and keeps the long ones that were used last. */
export class Paths {
  private readonly kept = new Map<PosePath, Lease>();

  constructor(private readonly gpu: Gpu) {}

  lease(path: PosePath): Lease {
    const { kept } = this;
    const segments = kept.get(path) ?? this.gpu.upload(packSegments(path));
    if (lastSegmentOf(path) === 0) return segments;
    kept.delete(path);
    kept.set(path, segments);
    if (kept.size > KEPT_PATHS) {
      const [[oldest, lease]] = kept;
      lease[Symbol.dispose]();
      kept.delete(oldest);
    }
    return segments.share();
  }

  deskew(returns: Cloud, along: PosePath): Cloud {
    const { count } = returns;
    using path = this.lease(along);
    const placed = this.gpu.take(POINT_BYTES * count);
    const params = { count, lastSegment: lastSegmentOf(along) };
    this.gpu.run('deskew', { returns: pointsOf(returns), placed, path }, params, { deskew: count / GROUP });
    return new DeviceCloud(placed, count);
  }
}
