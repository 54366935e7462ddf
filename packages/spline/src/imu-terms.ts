import { referenceTime, type Hint, type ImuSample, type Track } from '@rigcal/estimation';
import type { Evidence } from '@rigcal/evidence';
import { norm, range, robustStd, splineEnd, vec3At, type Spline } from '@rigcal/geometry';
import { signalSpread, type ImuNoise } from './imu-data';
import { filterImu } from './imu-filter';
import { ImuModel, type ImuTerms } from './imu-residuals';
import { startImu } from './imu-start';
import type { ImuState } from './imu-state';
import { probed, windowed } from './noise-floor';

const LEAST_SAMPLES = 20;
/** Averaging windows of about a third of a second, and of two seconds. */
const [SLOW, SLOWEST] = [7, 40].map((half) => windowed(half, () => 1));
/** A filtered sample of a consumer MEMS gyro and accelerometer. */
const ORDINARY_NOISE = [2e-3, 1.5e-2];
/** The share of an IMU's signal that its model may miss before that counts against the fit. */
const MODEL_ERROR = 0.03;

/** An IMU that is ready to be fitted. */
export interface Imu {
  readonly hint: Hint;
  readonly samples: readonly ImuSample[];
  readonly ownNoise: ImuNoise;
  readonly start: ImuState;
  /** Whether the rig's turning singled out a clock offset. */
  readonly clockMatched: boolean;
}

/** Undefined if too few of its samples fall within the track. */
export function prepareImu(track: Track, raw: readonly ImuSample[], hint: Hint): Imu | undefined {
  if (raw.length < LEAST_SAMPLES) return undefined;
  const { samples, noise } = filterImu(raw);
  const started = samples.length >= LEAST_SAMPLES ? startImu(track, samples, hint) : undefined;
  return started && { hint, samples, ownNoise: noise, ...started };
}

/** The std that independent samples would need to vary this much over the window. */
function slowNoise(values: Float64Array, window: readonly number[]): number {
  const hop = Math.ceil(window.length / 4);
  const averages = probed(values, window, hop);
  return averages.length > 0 ? robustStd(averages) / Math.hypot(...window) : 0;
}

/**
 * The samples that fall on the spline, and their noise. A calibration rests on slow motion, so the residuals' slow
 * part sets the weight. The spline soaks up some of that, so the IMU's own noise is a floor, unless the slowest
 * residuals, which the LiDAR pins, show that what looked like noise was a shaking frame.
 */
export function imuTerms(spline: Spline, state: ImuState, imu: Imu): ImuTerms {
  const onSpline = (time: number) => time > spline.start && time < splineEnd(spline);
  const samples = imu.samples.filter(({ time }) => onSpline(referenceTime(state.calibration, time)));
  const errors = new ImuModel(spline, state).errors(samples);
  const channels = range(6).map((k) => new Float64Array(samples.length).map((_, sample) => errors[6 * sample + k]));
  const noise = channels.map((values, k) => {
    const floor = Math.min(
      imu.ownNoise[k],
      Math.max(ORDINARY_NOISE[Math.floor(k / 3)], 2 * slowNoise(values, SLOWEST)),
    );
    return Math.max(floor, slowNoise(values, SLOW));
  });
  return { samples, noise, scatter: channels.map((values, k) => Math.max(noise[k], robustStd(values) || 0)) };
}

export function imuMisfit(imu: Imu, { samples, noise }: ImuTerms): Evidence['misfit'] {
  const spread = signalSpread(samples);
  const ratio = (first: number) =>
    norm(vec3At(noise, first)) / Math.max(norm(vec3At(imu.ownNoise, first)), MODEL_ERROR * norm(vec3At(spread, first)));
  return { gyro: ratio(0), accelerometer: ratio(3) };
}
