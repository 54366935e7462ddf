import { referenceTime, type Hint, type ImuSample, type Track } from '@rigcal/estimation';
import type { Evidence } from '@rigcal/evidence';
import { norm, range, robustStd, splineEnd, sum, vec3At, type Spline } from '@rigcal/geometry';
import { signalSpread, type ImuNoise } from './imu-data';
import { filterImu } from './imu-filter';
import { imuErrors, type ImuTerms } from './imu-residuals';
import { startImu } from './imu-start';
import type { ImuState } from './imu-state';
import { windowed } from './noise-floor';

const LEAST_SAMPLES = 20;
const SLOW_WINDOW = windowed(7, () => 1);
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
  const { samples, noise } = filterImu(raw);
  const start = samples.length >= LEAST_SAMPLES ? startImu(track, samples, hint) : undefined;
  return start && { hint, samples, ownNoise: noise, start };
}

/**
 * The samples that fall on the spline, and their noise. A calibration rests on slow motion, so the residuals' slow
 * part sets the weight, though never above what the IMU's own noise allows. All of them set what is an outlier.
 */
export function imuTerms(spline: Spline, state: ImuState, imu: Imu): ImuTerms {
  const onSpline = (time: number) => time > spline.start && time < splineEnd(spline);
  const samples = imu.samples.filter(({ time }) => onSpline(referenceTime(state.calibration, time)));
  const errors = samples.map((sample) => imuErrors(spline, state, sample));
  const channels = range(6).map((k) => errors.map((error) => error[k]));
  const slowPart = (values: number[]) =>
    range(Math.floor(values.length / SLOW_WINDOW.length)).map(
      (run) =>
        sum(SLOW_WINDOW.map((weight, i) => weight * values[run * SLOW_WINDOW.length + i])) / Math.hypot(...SLOW_WINDOW),
    );
  const noise = channels.map((values, k) => Math.max(imu.ownNoise[k], robustStd(slowPart(values)) || 0));
  return { samples, noise, scatter: channels.map((values, k) => Math.max(noise[k], robustStd(values) || 0)) };
}

export function imuMisfit(imu: Imu, { samples, noise }: ImuTerms): Evidence['misfit'] {
  const spread = signalSpread(samples);
  const ratio = (first: number) =>
    norm(vec3At(noise, first)) / Math.max(norm(vec3At(imu.ownNoise, first)), MODEL_ERROR * norm(vec3At(spread, first)));
  return { gyro: ratio(0), accelerometer: ratio(3) };
}
