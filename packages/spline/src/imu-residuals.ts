import { referenceTime, type ImuSample } from '@rigcal/estimation';
import { add, addCross3, apply3, conjugate, cross, multiply3, scale3, skew, subtract } from '@rigcal/geometry';
import { toMatrix, vec3At, ZERO3, type Mat3, type Spline, type Vec3 } from '@rigcal/geometry';
import type { ImuNoise } from './imu-data';
import { biasKnot, LAYOUT, type ImuState } from './imu-state';
import { motionAt, putControls, sensitivityOf, type Motion, type Pull, type Sensitivity } from './kinematics';
import type { Rows } from './rows';

/** Cauchy's loss halves a residual's weight at this many times the scatter. */
export const IMU_KNEE = 4;

export interface ImuTerms {
  readonly samples: readonly ImuSample[];
  /** What sets the samples' weight. */
  readonly noise: ImuNoise;
  /** How much the residuals vary, vibration included. */
  readonly scatter: ImuNoise;
}

/** A prediction's derivatives, in the reference's frame. */
interface Derivatives {
  readonly shift?: Pull;
  readonly turn: Pull;
  readonly lever?: Mat3;
  readonly gravity?: Mat3;
  readonly time: Vec3;
}

const rateDerivatives = ({ rateChange }: Motion, { rateBy }: Sensitivity): Derivatives => ({
  shift: undefined,
  turn: { together: ZERO3, links: rateBy },
  lever: undefined,
  gravity: undefined,
  time: rateChange,
});

function forceDerivatives(motion: Motion, by: Sensitivity, lever: Vec3, atOrigin: Vec3): Derivatives {
  const { toBody, rate, rateChange, accelerations } = motion;
  const byRate = addCross3(skew(cross(lever, rate)), -1, rate, skew(lever));
  const turns = by.turnBy.map((turnBy, j) =>
    addCross3(addCross3(multiply3(byRate, by.rateBy[j]), 1, atOrigin, turnBy), -1, lever, by.rateChangeBy[j]),
  );
  return {
    shift: { together: ZERO3, links: accelerations.map((weight) => scale3(toBody, weight)) },
    turn: { together: addCross3(ZERO3, 1, atOrigin, toBody), links: turns },
    lever: addCross3(skew(rateChange), 1, rate, skew(rate)),
    gravity: scale3(toBody, -1),
    time: add(
      add(apply3(toBody, by.jerk), cross(atOrigin, rate)),
      add(cross(by.rateJerk, lever), apply3(byRate, rateChange)),
    ),
  };
}

/** One IMU's readings as a spline predicts them. Its rates are the channels from 0, and its forces those from 3. */
export class ImuModel {
  private readonly toImu: Mat3;

  constructor(
    private readonly spline: Spline,
    private readonly state: ImuState,
  ) {
    this.toImu = toMatrix(conjugate(state.calibration.mount.rotation));
  }

  /** Prediction less reading: six numbers for each sample. */
  errors(samples: readonly ImuSample[]): Float64Array {
    const errors = new Float64Array(6 * samples.length);
    samples.forEach((sample, index) => {
      const { motion, force } = this.felt(sample);
      const ofRate = this.error(0, apply3(this.toImu, motion.rate), sample);
      const ofForce = this.error(3, apply3(this.toImu, force), sample);
      for (let k = 0; k < 3; k++) {
        errors[6 * index + k] = ofRate[k];
        errors[6 * index + 3 + k] = ofForce[k];
      }
    });
    return errors;
  }

  /** Six rows for each sample. The IMU's unknowns start at `column`. */
  addRows(rows: Rows, { samples, noise, scatter }: ImuTerms, column: number): void {
    const { spline, state, toImu } = this;
    const knees = noise.map((std, k) => (IMU_KNEE * scatter[k]) / std);
    const [gyros, accelerometers] = [0, 3].map((first) => {
      const toReading = toImu.map((value, at) => value * (1 + state.scales[first + Math.floor(at / 3)]));
      const read = (block: Mat3) => multiply3(toReading, block);
      const readPull = ({ together, links }: Pull) => ({ together: read(together), links: links.map(read) });
      return (sample: ImuSample, segment: number, felt: Vec3, by: Derivatives) => {
        const ideal = apply3(toImu, felt);
        const byTime = apply3(toReading, by.time);
        const { knot, fraction } = biasKnot(state, sample.time);
        rows.begin(this.error(first, ideal, sample), vec3At(noise, first), vec3At(knees, first));
        putControls(rows, spline, segment, by.shift && readPull(by.shift), readPull(by.turn));
        if (by.lever) rows.putBlock(column, read(by.lever));
        rows.putBlock(column + 3, read(skew(felt)));
        rows.put(column + 6, byTime[0], byTime[1], byTime[2]);
        rows.put(column + 7, byTime[0] * sample.time, byTime[1] * sample.time, byTime[2] * sample.time);
        if (by.gravity) rows.putBlock(column + LAYOUT.gravity, read(by.gravity));
        rows.putDiagonal(column + LAYOUT.scales + first, ideal[0], ideal[1], ideal[2]);
        rows.putDiagonal(column + LAYOUT.biases + 6 * knot + first, 1 - fraction);
        rows.putDiagonal(column + LAYOUT.biases + 6 * (knot + 1) + first, fraction);
      };
    });
    const lever = state.calibration.mount.translation;
    for (const sample of samples) {
      const { motion, atOrigin, force } = this.felt(sample);
      const by = sensitivityOf(spline, motion);
      gyros(sample, motion.segment, motion.rate, rateDerivatives(motion, by));
      accelerometers(sample, motion.segment, force, forceDerivatives(motion, by, lever, atOrigin));
    }
  }

  /** What the spline says the IMU felt, in the reference's frame. */
  private felt({ time }: ImuSample): { motion: Motion; atOrigin: Vec3; force: Vec3 } {
    const { calibration, gravity } = this.state;
    const lever = calibration.mount.translation;
    const motion = motionAt(this.spline, referenceTime(calibration, time));
    const { toBody, acceleration, rate, rateChange } = motion;
    const atOrigin = apply3(toBody, subtract(acceleration, gravity));
    return { motion, atOrigin, force: add(atOrigin, add(cross(rateChange, lever), cross(rate, cross(rate, lever)))) };
  }

  private error(first: number, ideal: Vec3, sample: ImuSample): Vec3 {
    const { scales, biases } = this.state;
    const { knot, fraction } = biasKnot(this.state, sample.time);
    const reading = first === 0 ? sample.rate : sample.force;
    const along = (k: number) =>
      (1 + scales[first + k]) * ideal[k] +
      (1 - fraction) * biases[knot][first + k] +
      fraction * biases[knot + 1][first + k] -
      reading[k];
    return [along(0), along(1), along(2)];
  }
}
