import type { ImuSample } from '@rigcal/estimation';
import { range, robustStd, sum } from '@rigcal/geometry';
import { channel, type ImuNoise } from './imu-data';

/** Sixth differences cancel the motion and leave the upper end of the spectrum. */
const WIDE_PROBE = [1, -6, 15, -20, 15, -6, 1];
/** Narrower bands, in cycles a sample, for when a frame rings up there. */
const BANDS = [0.1, 0.14, 0.18, 0.22];
const BAND_HALF_LENGTH = 14;
/** The least of several noisy readings is too low, so a narrow band counts only when it is clearly the quieter. */
const BAND_HANDICAP = 1.5;
/** Not even a simulator's IMU is trusted beyond this, as the spline itself is not exact. */
const LEAST_NOISE = [2e-4, 2e-4, 2e-4, 2e-3, 2e-3, 2e-3];

/** A shape from -half to half under a Blackman window. */
export const windowed = (half: number, shape: (offset: number) => number): number[] =>
  range(2 * half + 1).map((index) => {
    const turn = (Math.PI * (index - half)) / (half + 1);
    return shape(index - half) * (0.42 + 0.5 * Math.cos(turn) + 0.08 * Math.cos(2 * turn));
  });

/** `taps`, applied at every `stride`th place as `probe` says. */
const convolve = (probe: readonly number[], taps: readonly number[], stride = 1): number[] =>
  range(taps.length + stride * (probe.length - 1)).map((at) =>
    sum(probe.map((weight, k) => weight * (taps[at - k * stride] ?? 0))),
  );

const BAND_PROBES = BANDS.map((band) =>
  convolve(
    [1, -2, 1],
    windowed(BAND_HALF_LENGTH, (offset) => Math.cos(2 * Math.PI * band * offset)),
  ),
);

/** The probe's inner product with the values, at every `hop`th place where it fits. */
export function probed(values: Float64Array, probe: readonly number[], hop = 1): Float64Array {
  const outputs = new Float64Array(Math.max(0, Math.floor((values.length - probe.length) / hop) + 1));
  for (let place = 0; place < outputs.length; place++) {
    for (let k = 0; k < probe.length; k++) outputs[place] += probe[k] * values[hop * place + k];
  }
  return outputs;
}

/**
 * The white noise under each channel, as the std of independent samples. Motion and vibration only add to a spectrum,
 * so its lowest part shows the noise. The samples are every `stride`th output of the filter `taps`.
 */
export function noiseFloor(samples: readonly ImuSample[], taps: readonly number[], stride: number): ImuNoise {
  const probes = [WIDE_PROBE, ...BAND_PROBES].filter(({ length }) => length < samples.length / 2);
  const gains = probes.map((probe) => Math.sqrt(stride) * Math.hypot(...convolve(probe, taps, stride)));
  return LEAST_NOISE.map((least, index) => {
    const values = Float64Array.from(samples, (sample) => channel(sample, index));
    const levels = probes.map(
      (probe, p) => ((p === 0 ? 1 : BAND_HANDICAP) * robustStd(probed(values, probe))) / gains[p],
    );
    return Math.max(least, Math.min(...levels));
  });
}
