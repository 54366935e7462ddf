import type { Compute } from '@rigcal/compute';
import { currentEstimate, hintAfter, lidarWithin, type Estimate, type LidarData } from '@rigcal/estimation';
import { registerRig, type LidarRig } from './register-rig';

const TAIL = 5;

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
  const from = Math.max(rig.reference.track.to, whole.track.to - TAIL);
  if (whole.track.to - from < 1) return estimates;
  const lidars = rig.lidars.map((lidar, index) => ({ ...lidar, hint: hintAfter(estimates[index], lidar.hint) }));
  const latest = await registerRig(compute, { ...rig, reference: lidarWithin(whole, { from, to: Infinity }), lidars });
  return estimates.map((earlier, index) => currentEstimate(earlier, latest[index], from));
}
