import type { Axis } from '@rigcal/evidence';
import { IDENTITY, invertDefinite, nudge, poseError, toMatrix, type Pose } from '@rigcal/geometry';
import type { Matrix } from 'ml-matrix';
import type { Returns } from './returns';

/**
 * Each sensor counts seconds from the end of its own data, so its times are small and never positive. Its time t is
 * then the reference's t + timeOffset + timeDrift · t.
 */
export interface Calibration {
  /** T_reference_sensor */
  readonly mount: Pose;
  readonly timeOffset: number;
  readonly timeDrift: number;
}

/** What is supposed of a sensor before its data is looked at. */
export interface Hint {
  readonly mount?: Pose;
  /** The guessed offset, else the one for which both sensors' stamps come from one clock. */
  readonly timeOffset: number;
  readonly fixed: readonly Axis[];
}

export const hinted = ({ mount = IDENTITY, timeOffset }: Hint): Calibration => ({ mount, timeOffset, timeDrift: 0 });

export const referenceTime = ({ timeOffset, timeDrift }: Calibration, time: number): number =>
  time + timeOffset + timeDrift * time;

export const nudgeCalibration = (
  { mount, timeOffset, timeDrift }: Calibration,
  step: ArrayLike<number>,
): Calibration => ({
  mount: nudge(mount, step),
  timeOffset: timeOffset + step[6],
  timeDrift: timeDrift + (step[7] ?? 0),
});

/** The step for which nudgeCalibration(from, step) = to. */
export const calibrationError = (to: Calibration, from: Calibration): number[] => [
  ...poseError(to.mount, from.mount),
  to.timeOffset - from.timeOffset,
  to.timeDrift - from.timeDrift,
];

/** From the information matrix of all eight unknowns. */
export const driftStd = (information: Matrix): number => Math.sqrt(invertDefinite(information).get(7, 7));

export const SAME_AS_REFERENCE: Calibration = { mount: IDENTITY, timeOffset: 0, timeDrift: 0 };

/** A LiDAR's returns as if the reference had taken them: in its frame, and on its clock. */
export function inReferenceFrame({ points, beams }: Returns, calibration: Calibration): Returns {
  const [m, t] = [toMatrix(calibration.mount.rotation), calibration.mount.translation];
  const moved = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 4) {
    for (let k = 0; k < 3; k++)
      moved[at + k] = m[3 * k] * points[at] + m[3 * k + 1] * points[at + 1] + m[3 * k + 2] * points[at + 2] + t[k];
    moved[at + 3] = referenceTime(calibration, points[at + 3]);
  }
  return { points: moved, beams };
}
