import { MOUNT_UNKNOWNS } from '@rigcal/compute';
import { nudgeCalibration, type Anchor, type Calibration, type Span } from '@rigcal/estimation';
import { add, clamp, norm, subtract, vec3At, type Vec3 } from '@rigcal/geometry';
import { addAnchor, beginOne, thrice } from './motion-priors';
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
  gravity: MOUNT_UNKNOWNS,
  scales: MOUNT_UNKNOWNS + 3,
  biases: MOUNT_UNKNOWNS + 9,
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
  const knot = clamp(Math.floor(position), 0, biases.length - 2);
  return { knot, fraction: position - knot };
}

/** At most a triple for each unknown. */
export function addImuPriors(rows: Rows, state: ImuState, anchor: Anchor, column: number): void {
  const { calibration, gravity, scales, biases, biasSpan } = state;
  addAnchor(rows, calibration, anchor, column);
  const strength = norm(gravity);
  beginOne(rows, strength - GRAVITY.strength, GRAVITY.spread);
  gravity.forEach((component, k) => rows.put(column + LAYOUT.gravity + k, component / strength, 0, 0));
  const interval = (biasSpan.to - biasSpan.from) / (biases.length - 1);
  [0, 3].forEach((first, kind) => {
    rows.begin(vec3At(scales, first), thrice(SCALE_SPREAD));
    rows.putDiagonal(column + LAYOUT.scales + first, 1);
    rows.begin(vec3At(biases[0], first), thrice(BIAS_SPREAD[kind]));
    rows.putDiagonal(column + LAYOUT.biases + first, 1);
    for (let knot = 1; knot < biases.length; knot++) {
      const walked = subtract(vec3At(biases[knot], first), vec3At(biases[knot - 1], first));
      rows.begin(walked, thrice(BIAS_WALK[kind] * Math.sqrt(interval)));
      rows.putDiagonal(column + LAYOUT.biases + 6 * (knot - 1) + first, -1);
      rows.putDiagonal(column + LAYOUT.biases + 6 * knot + first, 1);
    }
  });
}
