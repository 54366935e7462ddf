import { median } from '@rigcal/geometry';
import type { CloudLayout } from './cloud-layout';
import { addSeconds, secondsBetween } from './conversions';
import { DATATYPES } from './point-fields';
import type { Returns } from './returns';
import type { Scan } from './scan';

const TIME_UNITS = { s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9 } as const;
export type TimeUnit = keyof typeof TIME_UNITS;

/**
 * What a time field counts from: the `stamp`; the epoch of the stamps' clock (`absolute`); or some `other` instant,
 * in which case only the differences within a cloud are used.
 */
export const TIME_ORIGINS = ['stamp', 'absolute', 'other'] as const;

export interface TimeConvention {
  readonly unit: TimeUnit;
  readonly origin: (typeof TIME_ORIGINS)[number];
  /** Seconds from the first return of a cloud to its last. */
  readonly duration: number;
  /** Seconds from the stamp to the first return. */
  readonly lead: number;
}

/** The seconds from one cloud to the next, where nothing says. */
export const USUAL_PERIOD = 0.1;

/** Enough of a cloud to tell its conventions from. */
export const SAMPLED_POINTS = 4096;

export interface SampledCloud {
  readonly stamp: bigint;
  readonly layout: CloudLayout;
  readonly returns: Returns;
}

export interface TimeChoice {
  readonly timeUnit?: TimeUnit | undefined;
  readonly timeOrigin?: TimeConvention['origin'] | undefined;
}

/** The ends of a cloud's times, unmoved by a few wild values. */
function extent({ times }: Returns): { first: number; span: number } {
  const sorted = times.filter(Number.isFinite).sort();
  const [low, high] = [0.02, 0.98].map((fraction) => sorted[Math.floor(fraction * sorted.length)]);
  const first = sorted.find((time) => time >= low - (high - low)) ?? NaN;
  return { first, span: (sorted.findLast((time) => time <= high + (high - low)) ?? NaN) - first };
}

/**
 * Drivers use one name for units 10⁹ apart, so the unit is the one that makes a cloud last about a `period`.
 * A string says why the field is of no use.
 */
export function inferTimeConvention(
  clouds: readonly SampledCloud[],
  period: number,
  { timeUnit, timeOrigin }: TimeChoice = {},
): TimeConvention | string {
  const extents = clouds.map(({ returns }) => extent(returns));
  const span = median(extents.map((each) => each.span));
  if (!(span > 0)) return 'is the same for every point';
  // A cloud may fill a small part of its period (a narrow sector, a throttled topic), but hardly exceeds it.
  const units = Object.keys(TIME_UNITS) as TimeUnit[];
  const unit = timeUnit ?? units.find((each) => span * TIME_UNITS[each] < Math.max(5 * period, 0.25));
  if (!unit || (!timeUnit && span * TIME_UNITS[unit] < period / 200)) return 'spans no plausible time in any unit';

  const scale = TIME_UNITS[unit];
  const firsts = extents.map(({ first }) => first * scale);
  const coarse = clouds[0].layout.time?.datatype === DATATYPES.float32 && Math.abs(median(firsts)) * 2 ** -24 > 1e-3;
  if (coarse) return 'is too coarse: a float32 cannot hold so large a time';

  const near = Math.max(1, 2 * period);
  const elapsed = secondsBetween(clouds[0].stamp, clouds[clouds.length - 1].stamp);
  // Simulated clocks start near zero, where only their advance tells absolute times from relative ones.
  const advances = elapsed > 0 && Math.abs((firsts[firsts.length - 1] - firsts[0]) / elapsed - 1) < 0.3;
  const absoluteLead = median(firsts.map((first, k) => first - Number(clouds[k].stamp) / 1e9));
  const unstamped = clouds.every(({ stamp }) => stamp === 0n);
  const relative = !advances && Math.abs(median(firsts)) < near;
  const origin = timeOrigin ?? (relative ? 'stamp' : unstamped || Math.abs(absoluteLead) < near ? 'absolute' : 'other');
  const lead = { stamp: median(firsts), absolute: absoluteLead, other: 0 }[origin];
  return { unit, origin, duration: span * scale, lead };
}

function toStamp(value: number, unit: TimeUnit): bigint {
  const whole = Math.floor(value);
  return addSeconds(BigInt(whole) * BigInt(Math.round(TIME_UNITS[unit] * 1e9)), (value - whole) * TIME_UNITS[unit]);
}

function earliestWithin(times: Float64Array, low: number, high: number): { first: number; wild: number } {
  let first = high;
  let wild = 0;
  for (let i = 0; i < times.length; i++) {
    const time = times[i];
    if (!(time > low && time < high)) wild++;
    else if (time < first) first = time;
  }
  return { first, wild };
}

function writeTimes(points: Float32Array, times: Float64Array, first: number, scale: number, delay: number): void {
  for (let i = 0; i < times.length; i++) points[4 * i + 3] = (times[i] - first) * scale + delay;
}

/** Gives returns the times their driver measured. One whose time is far from the rest is dropped. */
export function measuredScan(stamp: bigint, { points, beams, times }: Returns, convention: TimeConvention): Scan {
  const { unit, origin, duration } = convention;
  const scale = TIME_UNITS[unit];
  const reach = Math.max(0.5, 3 * duration) / scale;
  const middle = median(Array.from({ length: 9 }, (_, k) => times[Math.floor(((k + 0.5) / 9) * times.length)]));
  const { first, wild } = earliestWithin(times, middle - reach, middle + reach);
  if (wild === times.length) return { stamp, points: points.subarray(0, 0), beams: beams.subarray(0, 0) };

  const firstStamp = { stamp: stamp + toStamp(first, unit), absolute: toStamp(first, unit), other: stamp }[origin];
  // A stamp at the start of the sweep stays as it is, though the first returns may be missing.
  const lead = secondsBetween(stamp, firstStamp);
  const start = lead >= 0 && lead < duration ? stamp : firstStamp;
  const delay = secondsBetween(start, firstStamp);
  writeTimes(points, times, first, scale, delay);
  if (wild === 0) return { stamp: start, points, beams };
  const sane = (i: number) => times[i] > middle - reach && times[i] < middle + reach;
  return { stamp: start, points: points.filter((_, k) => sane(k >> 2)), beams: beams.filter((_, i) => sane(i)) };
}
