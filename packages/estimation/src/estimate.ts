import { AXES, judge, perAxis, withheld, type Evidence, type Judgement } from '@rigcal/evidence';
import { sum, type Vec3 } from '@rigcal/geometry';
import { calibrationError, hinted, nudgeCalibration, type Calibration, type Hint } from './calibration';

export interface Estimate extends Judgement {
  readonly calibration: Calibration;
  /** Whether the drift stands out of its noise. */
  readonly drifts: boolean;
  readonly evidence: Evidence | null;
  readonly biases?: { readonly gyro: Vec3; readonly accelerometer: Vec3 };
  /** When the sensor was knocked, on its own clock. The estimate rests on the data after that. */
  readonly movedAt?: number;
}

const DRIFT_STDS = 3;
/** A hinted offset farther off than this is from another epoch, and says nothing about a direction that mixes in time. */
const SAME_EPOCH = 1;

export const noEstimate = (hint: Hint, reason: string): Estimate => ({
  ...withheld('inconclusive', [reason], hint.fixed),
  calibration: hinted(hint),
  drifts: false,
  evidence: null,
});

/** Slides along the directions the data cannot see, which are orthogonal in units of the limits, to meet the hint. */
function keepHint(
  calibration: Calibration,
  hint: Hint,
  directions: readonly number[][],
  { limits }: Evidence,
): Calibration {
  const limit = perAxis(limits);
  const time = AXES.indexOf('time');
  const inner = (a: readonly number[], b: readonly number[]) =>
    sum(limit.map((scale, i) => (a[i] * b[i]) / scale ** 2));
  const gap = calibrationError(hinted(hint), calibration);
  if (Math.abs(gap[time]) > SAME_EPOCH) gap[time] = 0;
  const amounts = directions.map((direction) => inner(direction, gap) / inner(direction, direction));
  return nudgeCalibration(
    calibration,
    limit.map((_, i) => sum(directions.map((direction, d) => amounts[d] * direction[i]))),
  );
}

/** A converged fit with its evidence, not yet judged. */
export interface Finding extends Pick<Estimate, 'calibration' | 'biases' | 'movedAt'> {
  readonly driftStd: number;
  readonly evidence: Evidence;
}

export function conclude({ driftStd, ...finding }: Finding, hint: Hint): Estimate {
  const { calibration, evidence } = finding;
  const judgement = judge(evidence);
  return {
    ...finding,
    ...judgement,
    calibration: keepHint(calibration, hint, judgement.unobservable_directions, evidence),
    drifts: judgement.axes.time.status === 'estimated' && Math.abs(calibration.timeDrift) > DRIFT_STDS * driftStd,
  };
}
