import type { Axis } from '@rigcal/evidence';
import { IDENTITY, invertDefinite, nudge, poseError, type Pose } from '@rigcal/geometry';
import type { Matrix } from 'ml-matrix';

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

/** The seven axes, then the drift. */
export const CALIBRATION_UNKNOWNS = 8;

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
