import type { Ball, Cloud } from '../compute';
import { bucketsFor } from '../constants';
import { DeviceCloud, POINT_BYTES, pointsOf } from './cloud';
import type { Gpu } from './gpu';
import { GROUP } from './layout';
import type { Lease } from './pool';

const MOMENTS_BYTES = 28;
/** As good as infinite, with a square that f32 can hold. */
const MAX_RADIUS = 1e19;

async function centroids(gpu: Gpu, points: Lease, count: number, voxel: number, within: Ball): Promise<Cloud> {
  if (count === 0) return new DeviceCloud(gpu.take(0), 0);
  const [slotCount, groups] = [bucketsFor(count), Math.ceil(count / GROUP)];
  const momentsBytes = MOMENTS_BYTES * count;
  using moments = gpu.take(momentsBytes, momentsBytes);
  using slots = gpu.take(4 * slotCount, 4 * slotCount);
  using slotOf = gpu.take(4 * count);
  using tally = gpu.take(4 + 4 * groups);
  using kept = gpu.take(POINT_BYTES * count);
  const [centreX, centreY, centreZ] = within.centre;
  const radius = Math.min(within.radius, MAX_RADIUS);
  gpu.run(
    'voxels',
    { points, slots, slotOf, moments, tally, kept },
    { count, mask: slotCount - 1, perMetre: 1 / voxel, centreX, centreY, centreZ, radius },
    { claim: groups, countFirsts: groups, addMoments: groups, keepCentroids: groups },
  );
  const [total] = new Uint32Array(await gpu.read(tally, 4));
  if (gpu.storage.sizeFor(POINT_BYTES * total) === kept.block.size) return new DeviceCloud(kept.share(), total);
  // A result may be kept for long, so it should not tie up room for every point that went in.
  const fitted = gpu.take(POINT_BYTES * total);
  gpu.copy(kept, fitted, POINT_BYTES * total);
  return new DeviceCloud(fitted, total);
}

export async function merge(gpu: Gpu, clouds: readonly Cloud[], voxel: number, within: Ball): Promise<Cloud> {
  using joined = gpu.take(POINT_BYTES * clouds.reduce((total, { count }) => total + count, 0));
  let count = 0;
  for (const cloud of clouds) {
    gpu.copy(pointsOf(cloud), joined, POINT_BYTES * cloud.count, POINT_BYTES * count);
    count += cloud.count;
  }
  return await centroids(gpu, joined, count, voxel, within);
}
