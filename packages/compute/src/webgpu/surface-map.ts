import { Scatter } from '@rigcal/geometry';
import type { Cloud } from '../compute';
import { bucketsFor, NEIGHBOURS } from '../constants';
import { LOCAL_PLANE_STRIDE, settlePlane } from '../local-plane';
import { pointsOf } from './cloud';
import type { Gpu } from './gpu';
import { GROUP, PLANAR, ROUGH, TILE } from './layout';
import type { Lease } from './pool';

const [BUCKET_BYTES, MAP_POINT_BYTES, LOCAL_PLANE_BYTES] = [8, 16, 32];
/** In words, as `Cases` and `Case` in repair.wgsl. */
const FIRST_CASE = 4;
const CASE = { slot: 3, plane: 4, state: 9, count: 10, neighbours: 12, stride: 12 + 4 * NEIGHBOURS };
const MAX_CASES = 16384;
/** A GPU fits so many planes in about the time of one, which every match would otherwise wait for. */
const FITTED_AT_ONCE = 65536;

/** The most points that one map on the device can hold. */
export const capacityOf = ({ storage }: Gpu): number => Math.floor(storage.largest / LOCAL_PLANE_BYTES);

/** Fills in the plane and the state of one case. */
function settle(floats: Float32Array, words: Uint32Array, at: number): void {
  const scatter = new Scatter();
  for (let n = 0; n < words[at + CASE.count]; n++) {
    const from = at + CASE.neighbours + 4 * n;
    const [x, y, z] = [0, 1, 2].map((k) => floats[from + k] - floats[at + k]);
    scatter.add(x, y, z, floats[from + 3]);
  }
  const plane = new Float64Array(LOCAL_PLANE_STRIDE);
  words[at + CASE.state] = settlePlane(scatter, plane, 0) ? PLANAR : ROUGH;
  floats.set(plane, at + CASE.plane);
}

/** A map's grid and planes, each in one binding. */
export class DeviceSurfaceMap implements Disposable {
  readonly params;

  private constructor(
    private readonly gpu: Gpu,
    private readonly count: number,
    private readonly radius: number,
    private readonly leastNeighbours: number,
    readonly buffers: Readonly<Record<'buckets' | 'sorted' | 'planes', Lease>>,
    /** Overlapping calls may settle the same slot, which counts as one repair. */
    private readonly repaired = new Set<number>(),
  ) {
    this.params = {
      count,
      mask: bucketsFor(count) - 1,
      radius,
      perMetre: 1 / radius,
      leastNeighbours,
    };
  }

  static build(gpu: Gpu, cloud: Cloud, radius: number, leastNeighbours: number): DeviceSurfaceMap {
    const { count } = cloud;
    const bucketCount = bucketsFor(count);
    const map = new DeviceSurfaceMap(gpu, count, radius, leastNeighbours, {
      planes: gpu.take(LOCAL_PLANE_BYTES * count),
      buckets: gpu.take(BUCKET_BYTES * bucketCount, BUCKET_BYTES * bucketCount),
      sorted: gpu.take(MAP_POINT_BYTES * count),
    });
    using reserved = gpu.take(4, 4);
    const kernels = { measure: count / GROUP, reserve: bucketCount / GROUP, fill: count / GROUP };
    gpu.run('grid', { ...map.buffers, points: pointsOf(cloud), reserved }, map.params, kernels);
    return map;
  }

  fitAhead(): void {
    const { gpu, count } = this;
    if (count > FITTED_AT_ONCE) return;
    gpu.run('allPlanes', this.buffers, this.params, { fitAll: count / TILE });
    gpu.counters.normals_computed += count;
    gpu.submit();
  }

  /** The same map, which stays on the device until both are disposed. */
  share(): DeviceSurfaceMap {
    const { buckets, sorted, planes } = this.buffers;
    const buffers = { buckets: buckets.share(), sorted: sorted.share(), planes: planes.share() };
    return new DeviceSurfaceMap(this.gpu, this.count, this.radius, this.leastNeighbours, buffers, this.repaired);
  }

  /** Settles in float64 the planes that f32 left undecided. There are more than `expected` if all were fitted ahead. */
  async repair(expected: number): Promise<void> {
    const { gpu, buffers, repaired } = this;
    const most = Math.min(MAX_CASES, Math.floor(gpu.storage.largest / 4 / CASE.stride) - 1);
    const capacity = Math.min(expected, most);
    const params = { ...this.params, capacity };
    const bytes = 4 * (FIRST_CASE + CASE.stride * capacity);
    using cases = gpu.take(bytes, 4);
    gpu.run('repair', { ...buffers, cases }, params, { collect: params.count / GROUP });
    const floats = new Float32Array(await gpu.read(cases, bytes));
    const words = new Uint32Array(floats.buffer);
    if (words[0] > capacity && capacity < most) return this.repair(words[0]);
    const known = repaired.size;
    for (let n = 0, at = FIRST_CASE; n < Math.min(words[0], capacity); n++, at += CASE.stride) {
      settle(floats, words, at);
      repaired.add(words[at + CASE.slot]);
    }
    gpu.counters.normals_repaired += repaired.size - known;
    using settled = gpu.upload(words);
    gpu.run('repair', { ...buffers, cases: settled }, params, { apply: capacity / GROUP });
  }

  [Symbol.dispose](): void {
    for (const lease of Object.values(this.buffers)) lease[Symbol.dispose]();
  }
}
