import type { Compute } from '@rigcal/compute';
import { currentEstimate, hintAfter, lidarWithin, movedLate, returnsWithin, showsMove } from '@rigcal/estimation';
import { unbrokenRuns, type Estimate, type LidarData } from '@rigcal/estimation';
import { calibrateImus } from '@rigcal/spline';
import { recheckLidars } from './recheck-lidars';
import { registerRig, type LidarRig } from './register-rig';

/** Seconds at the end to look at, and the fewest that tell anything. */
const TAIL = { most: 5, least: 0.4 };

/**
 * Where the stretch that was calibrated on ends before the recording does, places the LiDARs again on its last seconds.
 * One that has moved since, or that had no result, takes the later estimate.
 */
export async function latestMounts(
  compute: Compute,
  rig: LidarRig,
  whole: LidarData,
  estimates: readonly Estimate[],
): Promise<readonly Estimate[]> {
  const tail = unbrokenRuns(whole.fixes)
    .map(({ from, to }) => ({ from: Math.max(from, to - TAIL.most, rig.reference.track.to), to }))
    .findLast(({ from, to }) => to - from >= TAIL.least);
  if (!tail) return estimates;
  const reference = lidarWithin(whole, tail);
  const lidars = rig.lidars.map((lidar, index) => ({ ...lidar, hint: hintAfter(estimates[index], lidar.hint) }));
  const { trajectory: track } = await calibrateImus(compute, { reference, imus: [], limits: rig.limits });
  const latest = await registerRig(compute, { ...rig, reference: { ...reference, track }, lidars });

  // Too little data to place a LiDAR may still show that it is not where it was.
  const lastSecond = Math.max(tail.from, tail.to - 1);
  const rechecks = await recheckLidars(
    compute,
    reference,
    estimates.map(({ calibration }, index) => {
      const own = { from: lastSecond - calibration.timeOffset, to: tail.to - calibration.timeOffset };
      return { calibration, returns: returnsWithin(lidars[index].data.returns, own) };
    }),
  );
  return estimates.map((earlier, index) => {
    const [current, recheck] = [currentEstimate(earlier, latest[index], tail.from), rechecks[index]];
    return current === earlier && latest[index].verdict !== 'pass' && recheck && showsMove(earlier, recheck)
      ? movedLate(rig.lidars[index].hint, lastSecond - earlier.calibration.timeOffset)
      : current;
  });
}
