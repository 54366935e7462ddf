import { MOUNT_UNKNOWNS } from '@rigcal/compute';
import type { Calibration } from '@rigcal/estimation';
import { BASIS, cross, poseError, range, rotate, ZERO, type Spline } from '@rigcal/geometry';

/**
 * For each unknown of a LiDAR's calibration, the nudge of the controls that moves its returns the same way. Through
 * these, the kernel that serves the reference serves every LiDAR. They are exact for the mount's rotation, and right
 * to second order in the turn between two controls for the rest.
 */
export function mountModes({ controls, start, spacing }: Spline, { mount, timeOffset }: Calibration): Float64Array[] {
  const modes = range(MOUNT_UNKNOWNS).map(() => new Float64Array(6 * controls.length));
  controls.forEach(({ rotation }, control) => {
    BASIS.forEach((axis, k) => {
      modes[k].set([...rotate(rotation, axis), ...ZERO], 6 * control);
      modes[3 + k].set([...rotate(rotation, cross(mount.translation, axis)), ...rotate(rotation, axis)], 6 * control);
    });
    const [before, after] = [Math.max(control - 1, 0), Math.min(control + 1, controls.length - 1)];
    const velocity = poseError(controls[after], controls[before]).map(
      (change) => change / ((after - before) * spacing),
    );
    const time = start + (control - 1) * spacing - timeOffset;
    modes[6].set(velocity, 6 * control);
    modes[7].set(
      velocity.map((rate) => rate * time),
      6 * control,
    );
  });
  return modes;
}
