import { AXES, judge, perAxis, withheld, type Evidence, type Judgement } from '@rigcal/evidence';
import { sum, type Vec3 } from '@rigcal/geometry';
import { calibrationError, hinted, nudgeCalibration, type Calibration, type Hint } from './calibration';

export interface Estimate extends Judgement {
  readonly calibration: Calibration;
  /** The calibration's time offset at the end of the recording, where the sensor's own data may not reach. */
  readonly finalOffset: number;
  /** Whether the drift stands out of its noise. */
  readonly drifts: boolean;
  readonly evidence: Evidence | null;
  readonly biases?: { readonly gyro: Vec3; readonly accelerometer: Vec3 };
  /** When the sensor was knocked, on its own clock. The estimate rests on the data after that. */
  readonly movedAt?: number;
}

const DRIFT_STDS = 3;
const TIME_VARIANCE = AXES.length ** 2 - 1;
/** A hinted offset farther off than this is from another epoch, and says nothing about a direction that mixes in time. */
const SAME_EPOCH = 1;

export const noEstimate = (hint: Hint, reason: string): Estimate => ({
  ...withheld('inconclusive', [reason], hint.fixed),
  calibration: hinted(hint),
  finalOffset: hint.timeOffset,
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
  /** What a faint step in this fit asks of any other fit to the same data. */
  readonly stepStd?: readonly number[];
  readonly evidence: Evidence;
}

/** Carrying the offset on past the sensor's last message adds the drift's uncertainty, at worst in full. */
function extrapolated(evidence: Evidence, std: number): Evidence {
  const variance = evidence.marginal_covariance[TIME_VARIANCE];
  return {
    ...evidence,
    marginal_covariance: evidence.marginal_covariance.with(TIME_VARIANCE, (Math.sqrt(variance) + std) ** 2),
  };
}

export function conclude({ driftStd, ...finding }: Finding, hint: Hint): Estimate {
  const { timeOffset, timeDrift } = finding.calibration;
  const silence = Math.max(0, -timeOffset);
  const evidence = extrapolated({ ...finding.evidence, drift: timeDrift }, driftStd * silence);
  const judgement = judge(evidence);
  const calibration = keepHint(finding.calibration, hint, judgement.unobservable_directions, evidence);
  const timeStd = judgement.axes.time.std;
  // What widened the offset's std beyond the marginal one widens the drift's too.
  const drifts =
    timeStd !== null &&
    Math.abs(timeDrift) > (DRIFT_STDS * driftStd * timeStd) / Math.sqrt(evidence.marginal_covariance[TIME_VARIANCE]);
  return {
    ...finding,
    ...judgement,
    evidence,
    calibration,
    drifts,
    finalOffset: calibration.timeOffset + (timeStd === null ? 0 : timeDrift * silence),
  };
}
