import {
  add,
  DEGREE,
  expRotation,
  meanVector,
  median,
  multiplyQuat,
  NO_ROTATION,
  norm,
  rotate,
  scale,
  subtract,
  type Vec3,
  ZERO,
} from '@rigcal/geometry';
import { secondsBetween } from '@rigcal/messages';

export const GRAVITY = 9.80665;
export const GYRO_UNITS = { 'rad/s': 1, 'deg/s': DEGREE } as const;
export const ACCEL_UNITS = { 'm/s^2': 1, g: GRAVITY } as const;
export type GyroUnit = keyof typeof GYRO_UNITS;

export interface ImuSample {
  readonly stamp: bigint;
  readonly rate: Vec3;
  readonly force: Vec3;
}

/** Gravity reads 1 or 9.8. The line is drawn above 4, at which one stuck axis would put a reading in g. */
export function inferAccelUnit(samples: readonly ImuSample[]): keyof typeof ACCEL_UNITS {
  const size = median(samples.map(({ force }) => norm(force)));
  return size > 0.5 && size < 5.5 ? 'g' : 'm/s^2';
}

const WINDOW_SECONDS = 4;
/** In rad/s, faster than a rig is turned for seconds on end; and past the range of common gyros. */
const FASTEST_SUSTAINED = 7;
export const FASTEST_MEASURABLE = 40;
/** Windows without a sign of degrees after which turning that does not tilt the rig is taken to be in rad/s. */
const QUIET_WINDOWS = { turning: 5, still: 75 };

/**
 * The force, turned back by the integrated rates and averaged, as a share of gravity. With the true unit it is all
 * there, however the rig banks or brakes; with a wrong one it cancels itself out.
 */
function steadiness(samples: readonly ImuSample[], toRadians: number, gravity: number): number {
  let attitude = NO_ROTATION;
  let total = ZERO;
  let length = 0;
  for (let i = 1; i < samples.length; i++) {
    const { stamp, rate, force } = samples[i];
    const seconds = Math.min(0.2, secondsBetween(samples[i - 1].stamp, stamp));
    attitude = multiplyQuat(attitude, expRotation(scale(rate, toRadians * seconds)));
    total = add(total, rotate(attitude, force));
    length += norm(force);
  }
  return Math.min(1, norm(total) / Math.min(length, gravity * (samples.length - 1)));
}

const jitterOf = (values: readonly Vec3[]): number =>
  median(values.slice(1).map((value, k) => norm(subtract(value, values[k]))));

/** Gathers evidence on a gyro's unit a few seconds at a time. A gyro at rest gives little. */
export class GyroUnitJudge {
  private window: ImuSample[] = [];
  private windows = 0;
  private fastInARow = 0;
  /** How much steadier gravity has been in rad/s than in deg/s, over all windows. */
  private lead = 0;
  private alwaysSteady = true;
  /** Windows in which the gyro, taken in rad/s, jitters far more than the accelerometer does in g. */
  private noisyWindows = 0;
  private firstRate: Vec3 | undefined;
  private turningSince = Infinity;

  /** The unit, once it is plain. */
  push(sample: ImuSample): GyroUnit | undefined {
    this.fastInARow = norm(sample.rate) > FASTEST_MEASURABLE * Math.sqrt(3) ? this.fastInARow + 1 : 0;
    if (this.fastInARow >= 5) return 'deg/s';
    this.window.push(sample);
    return this.secondsInWindow < WINDOW_SECONDS ? undefined : this.weigh();
  }

  /** The likelier unit, when no more samples will come. ROS prescribes rad/s. */
  finish(): GyroUnit {
    const isWorthWeighing = this.window.length > 1 && (this.windows === 0 || this.secondsInWindow > WINDOW_SECONDS / 2);
    return (isWorthWeighing ? this.weigh() : undefined) ?? (this.hintsAtDegrees ? 'deg/s' : 'rad/s');
  }

  private get secondsInWindow(): number {
    return secondsBetween(this.window[0].stamp, this.window[this.window.length - 1].stamp);
  }

  /** A gyro at rest whose noise or bias would be enormous in rad/s. */
  private get hintsAtDegrees(): boolean {
    return this.noisyWindows > this.windows / 2 || (this.turningSince === Infinity && this.lead < -0.02 * this.windows);
  }

  private weigh(): GyroUnit | undefined {
    const samples = this.window.splice(0);
    const rates = samples.map(({ rate }) => rate);
    const gravity = GRAVITY / ACCEL_UNITS[inferAccelUnit(samples)];
    const [inRadians, inDegrees] = [1, DEGREE].map((unit) => steadiness(samples, unit, gravity));
    this.windows++;
    this.lead += inRadians - inDegrees || 0;
    this.alwaysSteady &&= inRadians > 0.97;
    if (this.alwaysSteady && this.lead > 0.03) return 'rad/s';
    if (inRadians < 0.7 && inDegrees > inRadians + 0.1) return 'deg/s';
    if (median(rates.map(norm)) > FASTEST_SUSTAINED) return 'deg/s';

    const forceJitter = jitterOf(samples.map(({ force }) => force)) / gravity;
    if (forceJitter > 0 && jitterOf(rates) > Math.max(0.05, 20 * forceJitter)) this.noisyWindows++;
    const meanRate = meanVector(rates);
    if (norm(subtract(meanRate, (this.firstRate ??= meanRate))) > 0.1)
      this.turningSince = Math.min(this.turningSince, this.windows);
    const isQuiet = this.windows - this.turningSince >= QUIET_WINDOWS.turning && this.lead > -0.02 * this.windows;
    if (isQuiet && !this.hintsAtDegrees) return 'rad/s';
    return this.windows >= QUIET_WINDOWS.still ? this.finish() : undefined;
  }
}
