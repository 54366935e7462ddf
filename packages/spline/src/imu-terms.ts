import { referenceTime, type Hint, type ImuSample, type Track } from '@rigcal/estimation';
import type { Evidence } from '@rigcal/evidence';
import { norm, robustStd, splineEnd, vec3At, type Spline } from '@rigcal/geometry';
import { averageSamples, ownNoise, signalSpread, type ImuNoise } from './imu-data';
import { imuErrors } from './imu-residuals';
import { startImu } from './imu-start';
import type { ImuState } from './imu-state';
import type { ImuTerms } from './linearize';
import { KNOT_SPACING } from './trajectory';

const SAMPLES_PER_KNOT = 4;
const LEAST_SAMPLES = 20;
/** The share of an IMU's signal that its model may miss before that counts against the fit. */
const MODEL_ERROR = 0.03;

/** An IMU that is ready to be fitted. */
export interface Imu {
  readonly hint: Hint;
  readonly samples: readonly ImuSample[];
  readonly ownNoise: ImuNoise;
  readonly start: ImuState;
}

/** Undefined if too few of its samples fall within the track. */
export function prepareImu(track: Track, raw: readonly ImuSample[], hint: Hint): Imu | undefined {
  if (raw.length < LEAST_SAMPLES) return undefined;
  const samples = averageSamples(raw, KNOT_SPACING / SAMPLES_PER_KNOT);
  const start = samples.length >= LEAST_SAMPLES ? startImu(track, samples, hint) : undefined;
  return start && { hint, samples, ownNoise: ownNoise(samples), start };
}

/** The samples that fall on the spline, with a noise read from their residuals, but never below their own scatter. */
export function imuTerms(spline: Spline, state: ImuState, imu: Imu): ImuTerms {
  const onSpline = (time: number) => time > spline.start && time < splineEnd(spline);
  const samples = imu.samples.filter(({ time }) => onSpline(referenceTime(state.calibration, time)));
  const errors = samples.filter((_, index) => index % 3 === 0).map((sample) => imuErrors(spline, state, sample));
  return {
    samples,
    noise: imu.ownNoise.map((least, k) => Math.max(least, robustStd(errors.map((error) => error[k])) || 0)),
  };
}

export function imuMisfit(imu: Imu, { samples, noise }: ImuTerms): Evidence['misfit'] {
  const spread = signalSpread(samples);
  const ratio = (first: number) =>
    norm(vec3At(noise, first)) / Math.max(norm(vec3At(imu.ownNoise, first)), MODEL_ERROR * norm(vec3At(spread, first)));
  return { gyro: ratio(0), accelerometer: ratio(3) };
}
