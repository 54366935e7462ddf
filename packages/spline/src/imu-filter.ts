import type { ImuSample } from '@rigcal/estimation';
import { median, range, sum, vec3At } from '@rigcal/geometry';
import type { ImuNoise } from './imu-data';
import { noiseFloor, windowed } from './noise-floor';

/** In Hz: a little above what the spline can follow, and far below a rotor. */
const CUTOFF = 12;
const HALF_LENGTH = 0.2;
const OUTPUT_RATE = 40;
/** A longer silence, in seconds and in sample intervals, is not filtered across. */
const GAP = { seconds: 0.04, intervals: 3.5 };

interface FilteredImu {
  readonly samples: ImuSample[];
  /** What each sample's std would be if its neighbours' noise were independent of it. */
  readonly noise: ImuNoise;
}

/** A windowed sinc. It is symmetric, so it delays nothing. */
function lowPass(interval: number): number[] {
  const half = 2 * CUTOFF * interval < 1 ? Math.round(HALF_LENGTH / interval) : 0;
  const sinc = (phase: number) => (phase === 0 ? 1 : Math.sin(phase) / phase);
  const taps = windowed(half, (offset) => sinc(2 * Math.PI * CUTOFF * interval * offset));
  const total = sum(taps);
  return taps.map((tap) => tap / total);
}

/** The stamps pass through the filter with the readings, which smooths their jitter and allows for a lost sample. */
function filteredAt(samples: readonly ImuSample[], first: number, taps: readonly number[]): ImuSample {
  const totals = new Float64Array(7);
  for (let index = 0; index < taps.length; index++) {
    const { time, rate, force } = samples[first + index];
    for (let k = 0; k < 3; k++) {
      totals[k] += taps[index] * rate[k];
      totals[3 + k] += taps[index] * force[k];
    }
    totals[6] += taps[index] * time;
  }
  return { time: totals[6], rate: vec3At(totals), force: vec3At(totals, 3) };
}

/** Removes vibration before it can alias into the motion, and thins the samples to what the spline needs. */
export function filterImu(raw: readonly ImuSample[]): FilteredImu {
  const intervals = raw.slice(1).map(({ time }, index) => time - raw[index].time);
  // Drivers that deliver in bursts have intervals of nearly nothing, so the typical one is read over several.
  const interval = median(raw.slice(10).map(({ time }, index) => (time - raw[index].time) / 10));
  const taps = lowPass(interval);
  const stride = Math.max(1, Math.floor(1 / (OUTPUT_RATE * interval) + 0.1));
  const longest = Math.max(GAP.seconds, GAP.intervals * interval);
  const breaks = [
    0,
    ...range(intervals.length)
      .filter((index) => intervals[index] > longest)
      .map((index) => index + 1),
    raw.length,
  ];
  const samples = breaks.slice(1).flatMap((end, run) => {
    const count = Math.max(0, Math.floor((end - breaks[run] - taps.length) / stride) + 1);
    return range(count).map((index) => filteredAt(raw, breaks[run] + index * stride, taps));
  });
  return { samples, noise: noiseFloor(samples, taps, stride) };
}
