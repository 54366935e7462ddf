import { POSE_STRIDE, type PosePath } from '../pose-path';

const { floor, max, min, sqrt } = Math;

/** Writes to out[0..2] the vector (x, y, z) turned by a unit quaternion, or by its inverse when `sense` is -1. */
// prettier-ignore
export function turn(q: Float64Array, sense: 1 | -1, x: number, y: number, z: number, out: Float64Array): void {
  const qx = q[0], qy = q[1], qz = q[2], qw = sense * q[3];
  const cx = 2 * (qy * z - qz * y), cy = 2 * (qz * x - qx * z), cz = 2 * (qx * y - qy * x);
  out[0] = x + qw * cx + qy * cz - qz * cy;
  out[1] = y + qw * cy + qz * cx - qx * cz;
  out[2] = z + qw * cz + qx * cy - qy * cx;
}

/** Reads a path at one time after another without allocating. */
export class PathCursor {
  readonly rotation = new Float64Array(4);
  readonly translation = new Float64Array(3);
  /** Where the earlier of the two blended poses starts in the path's array. */
  at = 0;
  fraction = 0;
  /** The reciprocal of the blended quaternion's length. */
  rescale = 1;
  private readonly lastSegment: number;

  constructor(readonly path: PosePath) {
    this.lastSegment = path.poses.length / POSE_STRIDE - 2;
  }

  seek(time: number): void {
    const { rotation, translation } = this;
    const { start, step, poses } = this.path;
    const position = (time - start) / step;
    const segment = max(0, min(this.lastSegment, floor(position))) | 0;
    const u = (this.fraction = position - segment);
    const at = (this.at = POSE_STRIDE * segment);
    let squared = 0;
    for (let k = 0; k < 3; k++) translation[k] = poses[at + k] + u * (poses[at + POSE_STRIDE + k] - poses[at + k]);
    for (let k = 0; k < 4; k++) {
      const value = poses[at + 4 + k] + u * (poses[at + POSE_STRIDE + 4 + k] - poses[at + 4 + k]);
      rotation[k] = value;
      squared += value * value;
    }
    const rescale = (this.rescale = 1 / sqrt(squared));
    for (let k = 0; k < 4; k++) rotation[k] *= rescale;
  }

  /** Writes the earlier pose's quaternion times the conjugate of the blended one, over the blend's length. */
  // prettier-ignore
  earlierRelative(out: Float64Array): void {
    const { rotation: q, at, rescale, path: { poses } } = this;
    const x = poses[at + 4], y = poses[at + 5], z = poses[at + 6], w = poses[at + 7];
    out[0] = rescale * (x * q[3] - w * q[0] - y * q[2] + z * q[1]);
    out[1] = rescale * (y * q[3] - w * q[1] - z * q[0] + x * q[2]);
    out[2] = rescale * (z * q[3] - w * q[2] - x * q[1] + y * q[0]);
    out[3] = rescale * (w * q[3] + x * q[0] + y * q[1] + z * q[2]);
  }

  /** Writes the linear and the angular velocity, along the world's axes. */
  // prettier-ignore
  velocity(out: Float64Array): void {
    const { at, rescale, path: { poses, step } } = this;
    const next = at + POSE_STRIDE, gain = (2 * rescale * rescale) / step;
    const x0 = poses[at + 4], y0 = poses[at + 5], z0 = poses[at + 6], w0 = poses[at + 7];
    const x1 = poses[next + 4], y1 = poses[next + 5], z1 = poses[next + 6], w1 = poses[next + 7];
    for (let k = 0; k < 3; k++) out[k] = (poses[next + k] - poses[at + k]) / step;
    out[3] = gain * (x1 * w0 - w1 * x0 - y1 * z0 + z1 * y0);
    out[4] = gain * (y1 * w0 - w1 * y0 - z1 * x0 + x1 * z0);
    out[5] = gain * (z1 * w0 - w1 * z0 - x1 * y0 + y1 * x0);
  }
}

export function deskew(returns: Float32Array, path: PosePath): Float32Array {
  const cursor = new PathCursor(path);
  const turned = new Float64Array(3);
  const placed = new Float32Array(returns.length);
  for (let at = 0; at < returns.length; at += 4) {
    cursor.seek(returns[at + 3]);
    turn(cursor.rotation, 1, returns[at], returns[at + 1], returns[at + 2], turned);
    for (let k = 0; k < 3; k++) placed[at + k] = turned[k] + cursor.translation[k];
    placed[at + 3] = 1;
  }
  return placed;
}
