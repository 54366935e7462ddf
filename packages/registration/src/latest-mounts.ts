import type { Compute } from '@rigcal/compute';
import { calibrationError, lidarWithin, type Estimate, type LidarData } from '@rigcal/estimation';
import { AXES } from '@rigcal/evidence';
import { registerRig, type LidarRig } from './register-rig';

const TAIL = 5;
/** The tail runs along plain odometry, so a difference must exceed this, in metres or radians, as well as its stds. */
const LEAST_MOVE = [0.01, 0.01, 0.01, 0.002, 0.002, 0.002];
const MOVE_STDS = 4;

function hasMoved(earlier: Estimate, latest: Estimate): boolean {
  const gap = calibrationError(latest.calibration, earlier.calibration);
  return LEAST_MOVE.some((least, index) => {
    const [before, after] = [earlier, latest].map(({ axes }) => axes[AXES[index]].std);
    return before !== null && after !== null && Math.abs(gap[index]) > least + MOVE_STDS * Math.hypot(before, after);
  });
}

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
  const lidars = rig.lidars.map((lidar, index) => {
    const { calibration, evidence, axes } = estimates[index];
    const timeOffset = axes.time.status === 'estimated' ? calibration.timeOffset : lidar.hint.timeOffset;
    return {
      ...lidar,
      hint:
        evidence && lidar.hint.fixed.length === 0 ? { mount: calibration.mount, timeOffset, fixed: [] } : lidar.hint,
    };
  });
  const latest = await registerRig(compute, { ...rig, reference: lidarWithin(whole, { from, to: Infinity }), lidars });
  return estimates.map((earlier, index) => {
    const later = latest[index];
    if (hasMoved(earlier, later)) return { ...later, movedAt: later.movedAt ?? from - later.calibration.timeOffset };
    return earlier.evidence === null || later.movedAt !== undefined ? later : earlier;
  });
}
