import { CALIBRATION_UNKNOWNS, nudgeCalibration, type Anchor, type Calibration, type Span } from '@rigcal/estimation';
import { add, norm, vec3At, type Vec3 } from '@rigcal/geometry';
import { addAnchor } from './motion-priors';
import type { Rows } from './rows';

/** Gravity's strength varies this little over the Earth. */
export const GRAVITY = { strength: 9.806, spread: 0.02 };
/** What a consumer MEMS IMU may have, for its rates and its forces: scale error, bias, and bias walk in a second. */
const SCALE_SPREAD = 0.01;
const BIAS_SPREAD = [0.1, 0.5];
const BIAS_WALK = [5e-5, 1e-3];

/** Everything unknown about one IMU. Six-vectors hold three rates, then three forces. */
export interface ImuState {
  readonly calibration: Calibration;
  /** In the trajectory's world. Each IMU has its own, so that a faulty one cannot mislead another. */
  readonly gravity: Vec3;
  /** reading = (1 + scale) · truth + bias */
  readonly scales: readonly number[];
  /** At even times across `biasSpan`, and linear between. */
  readonly biases: readonly (readonly number[])[];
  readonly biasSpan: Span;
}

/** Where each part lies among an IMU's unknowns. */
export const LAYOUT = {
  gravity: CALIBRATION_UNKNOWNS,
  scales: CALIBRATION_UNKNOWNS + 3,
  biases: CALIBRATION_UNKNOWNS + 9,
};

export const imuUnknowns = ({ biases }: ImuState): number => LAYOUT.biases + 6 * biases.length;

export const nudgeImu = (state: ImuState, step: Float64Array): ImuState => ({
  calibration: nudgeCalibration(state.calibration, step),
  gravity: add(state.gravity, vec3At(step, LAYOUT.gravity)),
  scales: state.scales.map((value, k) => value + step[LAYOUT.scales + k]),
  biases: state.biases.map((bias, knot) => bias.map((value, k) => value + step[LAYOUT.biases + 6 * knot + k])),
  biasSpan: state.biasSpan,
});

export function biasKnot({ biases, biasSpan }: ImuState, time: number): { knot: number; fraction: number } {
  const position = ((time - biasSpan.from) / (biasSpan.to - biasSpan.from)) * (biases.length - 1);
  const knot = Math.max(0, Math.min(Math.floor(position), biases.length - 2));
  return { knot, fraction: position - knot };
}

/** One row for each unknown, less the two directions of gravity. */
export function addImuPriors(rows: Rows, state: ImuState, anchor: Anchor, column: number): void {
  const tie = (offset: number, value: number, spread: number) => {
    rows.begin(value, spread);
    rows.put(column + offset, 1);
  };
  addAnchor(rows, state.calibration, anchor, column);
  const strength = norm(state.gravity);
  rows.begin(strength - GRAVITY.strength, GRAVITY.spread);
  state.gravity.forEach((component, k) => rows.put(column + LAYOUT.gravity + k, component / strength));
  state.scales.forEach((value, k) => tie(LAYOUT.scales + k, value, SCALE_SPREAD));
  const interval = (state.biasSpan.to - state.biasSpan.from) / (state.biases.length - 1);
  state.biases.forEach((bias, knot) =>
    bias.forEach((value, k) => {
      const [offset, kind] = [LAYOUT.biases + 6 * knot + k, Math.floor(k / 3)];
      if (knot === 0) return tie(offset, value, BIAS_SPREAD[kind]);
      rows.begin(value - state.biases[knot - 1][k], BIAS_WALK[kind] * Math.sqrt(interval));
      rows.put(column + offset - 6, -1);
      rows.put(column + offset, 1);
    }),
  );
}
