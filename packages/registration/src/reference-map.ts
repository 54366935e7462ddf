import {
  enterStage,
  EVERYWHERE,
  samplePath,
  stillPath,
  type Cloud,
  type Compute,
  type PosePath,
  type SurfaceMap,
} from '@rigcal/compute';
import { isStill, rangeQuantile, thinReturns, type Returns, type Track } from '@rigcal/estimation';
import { clamp, IDENTITY } from '@rigcal/geometry';

const VOXELS_TO_RANGE = 40;
const COARSE_FACTOR = 2.5;
const SEARCH_VOXELS = 4;
const MOST_MAP_RETURNS = 600_000;
/** Blending poses this far apart errs by under 0.001° on a hand-held rig. */
const PATH_STEP = 0.005;

/** The surroundings as the reference LiDAR saw them along its trajectory, finely and coarsely. */
export interface ReferenceMap extends Disposable {
  readonly returns: Returns;
  readonly track: Track;
  readonly still: boolean;
  readonly path: PosePath;
  readonly voxel: number;
  readonly fine: SurfaceMap;
  readonly coarse: SurfaceMap;
}

export const coarseVoxel = (voxel: number): number => COARSE_FACTOR * voxel;

export const indexVoxels = (compute: Compute, cloud: Cloud, voxel: number): SurfaceMap =>
  compute.index(cloud, SEARCH_VOXELS * voxel);

export async function buildReferenceMap(compute: Compute, returns: Returns, moving: Track): Promise<ReferenceMap> {
  enterStage('maps');
  // At a standstill, odometry's jitter would only blur the map and pass for motion.
  const still = isStill(moving);
  const track = still ? { from: moving.from, to: moving.to, poseAt: () => IDENTITY } : moving;
  const path = still ? stillPath(IDENTITY) : samplePath(track.from, track.to, PATH_STEP, (time) => track.poseAt(time));
  const mapped = thinReturns(returns, MOST_MAP_RETURNS);
  const voxel = clamp(rangeQuantile(mapped, 0.8) / VOXELS_TO_RANGE, 0.1, 0.3);
  using uploaded = compute.upload(mapped.points);
  using placed = compute.deskew(uploaded, path);
  const fine = indexVoxels(compute, await compute.merge([placed], voxel, EVERYWHERE), voxel);
  const coarse = indexVoxels(
    compute,
    await compute.merge([fine.cloud], coarseVoxel(voxel), EVERYWHERE),
    coarseVoxel(voxel),
  );
  const release = () => [fine, fine.cloud, coarse, coarse.cloud].forEach((resource) => resource[Symbol.dispose]());
  return { returns, track, still, path, voxel, fine, coarse, [Symbol.dispose]: release };
}
