import type { Compute } from '@rigcal/compute';
import { Refit, smoothTrack, thinReturns } from '@rigcal/estimation';
import type { Calibration, LidarData, Recheck, Returns } from '@rigcal/estimation';
import { blockOf, gateFor, unitVariance } from './descend';
import { buildReferenceMap, type ReferenceMap } from './reference-map';

const RETURNS = { map: 60_000, lidar: 2500 };
const LEAST_MATCHED = 200;
const OVERCOUNT = 16;
/** In voxels, one for each step. The wide ones reach a LiDAR that was knocked by ten degrees. */
const CUTOFFS = { coarse: [8, 5, 3, 2], fine: [1, 0.5, 0.5, 0.4, 0.4] };

interface PlacedReturns {
  readonly returns: Returns;
  readonly calibration: Calibration;
}

async function recheck(compute: Compute, map: ReferenceMap, lidar: PlacedReturns): Promise<Recheck | undefined> {
  using cloud = compute.upload(thinReturns(lidar.returns, RETURNS.lidar).points);
  const refit = new Refit(lidar.calibration, OVERCOUNT);
  let agreement = 0;
  for (const stage of ['coarse', 'fine'] as const) {
    for (const cutoff of CUTOFFS[stage]) {
      const trial = { ...refit.calibration, first: 0, count: cloud.count };
      const gate = gateFor(map[stage], cutoff * map.voxel);
      const [sums] = await compute.matchMounts(map[stage], cloud, map.path, [trial], gate);
      if (sums.matched < LEAST_MATCHED) return undefined;
      refit.step(blockOf(sums, unitVariance(sums)));
      agreement = sums.inliers / sums.matched;
    }
  }
  return refit.outcome(agreement);
}

/** Places each LiDAR's newest returns in the reference's recent map. Undefined for one that sees too little of it. */
export async function recheckLidars(
  compute: Compute,
  { returns, fixes }: LidarData,
  lidars: readonly PlacedReturns[],
): Promise<(Recheck | undefined)[]> {
  using map = await buildReferenceMap(compute, thinReturns(returns, RETURNS.map), smoothTrack(fixes));
  const rechecks = [];
  for (const lidar of lidars) rechecks.push(await recheck(compute, map, lidar));
  return rechecks;
}
