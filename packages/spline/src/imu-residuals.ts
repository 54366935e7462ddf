import { referenceTime, type ImuSample } from '@rigcal/estimation';
import {
  add,
  apply3,
  combine3,
  cross,
  cumulativeWeights,
  multiply3,
  scale3,
  skew,
  subtract,
  toMatrix,
  transpose3,
} from '@rigcal/geometry';
import type { Mat3, Spline, Vec3 } from '@rigcal/geometry';
import { channel, type ImuNoise } from './imu-data';
import { biasKnot, LAYOUT, type ImuState } from './imu-state';
import { byControls, kinematicsAt, type ByControls, type Kinematics } from './kinematics';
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
  readonly controls: ByControls;
  readonly lever?: Mat3;
  readonly gravity?: Mat3;
  readonly time: Vec3;
}

/** What the spline says the IMU felt, in the reference's frame. */
function felt(
  { toBody, acceleration, rate, rateChange }: Kinematics,
  { gravity, calibration }: ImuState,
): { rate: Vec3; force: Vec3; atOrigin: Vec3 } {
  const lever = calibration.mount.translation;
  const atOrigin = apply3(toBody, subtract(acceleration, gravity));
  return { rate, atOrigin, force: add(atOrigin, add(cross(rateChange, lever), cross(rate, cross(rate, lever)))) };
}

function rateDerivatives(spline: Spline, { segment, rateBy, rateChange }: Kinematics): Derivatives {
  return { controls: byControls(spline, segment, { turn: rateBy }), time: rateChange };
}

function forceDerivatives(spline: Spline, motion: Kinematics, lever: Vec3, atOrigin: Vec3): Derivatives {
  const { toBody, rate, rateChange } = motion;
  const [byTurn, spin, arm] = [skew(atOrigin), skew(rate), skew(lever)];
  const byRate = combine3(-1, skew(cross(rate, lever)), -1, multiply3(spin, arm));
  const turn = motion.turnBy.map((turnBy, j) =>
    combine3(
      1,
      combine3(1, multiply3(byTurn, turnBy), 1, multiply3(byRate, motion.rateBy[j])),
      -1,
      multiply3(arm, motion.rateChangeBy[j]),
    ),
  );
  const shift = cumulativeWeights(motion.fraction, 2).map((weight) => scale3(toBody, weight / spline.spacing ** 2));
  return {
    controls: byControls(spline, motion.segment, { shift, turn }, { turn: multiply3(byTurn, toBody) }),
    lever: combine3(1, skew(rateChange), 1, multiply3(spin, spin)),
    gravity: scale3(toBody, -1),
    time: add(
      add(apply3(toBody, motion.jerk), cross(atOrigin, rate)),
      add(cross(motion.rateJerk, lever), apply3(byRate, rateChange)),
    ),
  };
}

function predict(spline: Spline, state: ImuState, sample: ImuSample) {
  const motion = kinematicsAt(spline, referenceTime(state.calibration, sample.time));
  const toImu = transpose3(toMatrix(state.calibration.mount.rotation));
  const inReference = felt(motion, state);
  const ideal = [...apply3(toImu, inReference.rate), ...apply3(toImu, inReference.force)];
  const { knot, fraction } = biasKnot(state, sample.time);
  const errors = ideal.map(
    (value, k) =>
      (1 + state.scales[k]) * value +
      (1 - fraction) * state.biases[knot][k] +
      fraction * state.biases[knot + 1][k] -
      channel(sample, k),
  );
  return { motion, toImu, inReference, ideal, knot, fraction, errors };
}

/** Prediction less reading, for three rates and three forces. */
export const imuErrors = (spline: Spline, state: ImuState, sample: ImuSample): number[] =>
  predict(spline, state, sample).errors;

/** Six rows for one sample. The IMU's unknowns start at `column`. */
export function addImuRows(
  rows: Rows,
  spline: Spline,
  state: ImuState,
  sample: ImuSample,
  { noise, scatter }: Omit<ImuTerms, 'samples'>,
  column: number,
): void {
  const { motion, toImu, inReference, ideal, knot, fraction, errors } = predict(spline, state, sample);
  for (const first of [0, 3]) {
    const by =
      first === 0
        ? rateDerivatives(spline, motion)
        : forceDerivatives(spline, motion, state.calibration.mount.translation, inReference.atOrigin);
    const toReading = toImu.map((value, at) => value * (1 + state.scales[first + Math.floor(at / 3)]));
    const read = (block: Mat3 | undefined) => block && multiply3(toReading, block);
    const controls = by.controls.map(read);
    const mount = [read(by.lever), read(skew(first === 0 ? inReference.rate : inReference.force))];
    const gravity = [read(by.gravity)];
    const byTime = apply3(toReading, by.time);
    for (let axis = 0; axis < 3; axis++) {
      const k = first + axis;
      rows.begin(errors[k], noise[k], (IMU_KNEE * scatter[k]) / noise[k]);
      rows.putBlocks(6 * motion.segment, controls, axis);
      rows.putBlocks(column, mount, axis);
      rows.put(column + 6, byTime[axis]);
      rows.put(column + 7, byTime[axis] * sample.time);
      rows.putBlocks(column + LAYOUT.gravity, gravity, axis);
      rows.put(column + LAYOUT.scales + k, ideal[k]);
      rows.put(column + LAYOUT.biases + 6 * knot + k, 1 - fraction);
      rows.put(column + LAYOUT.biases + 6 * (knot + 1) + k, fraction);
    }
  }
}
