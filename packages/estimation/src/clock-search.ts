import { FAR_FROM_GUESS, type Evidence } from '@rigcal/evidence';
import { mean, norm, range, rotationError } from '@rigcal/geometry';
import { timesWithin, type Track } from './track';

const STEP = 0.05;
/** Angular speed is averaged over this long, to see past odometry's noise. */
const WINDOW = 0.3;
/** In rad/s. Speeds that vary less are noise. */
const LEAST_VARIATION = 0.01;
/** Mismatch is 0 for equal speeds and about 1 for unrelated ones. */
const MOST_MISMATCH = 0.5;
/** A motion that repeats matches at several offsets; those within this factor of the best are as good as it. */
const AS_GOOD = 2;
/** Seconds between two spans of stamps that may still be on one clock. */
const NEARLY = 10;
/** The stamps speak for an offset within this many seconds of theirs. */
const NEAR_STAMPS = 0.5;
/** The std of an offset that the turning did not single out, in seconds. */
const OPEN_CLOCK = 0.3;

export const angularSpeeds = (track: Track): number[] =>
  timesWithin(track, STEP, WINDOW / 2).map(
    (time) =>
      norm(rotationError(track.poseAt(time + WINDOW / 2).rotation, track.poseAt(time - WINDOW / 2).rotation)) / WINDOW,
  );

function variation(speeds: readonly number[]): number {
  const centre = mean(speeds);
  return Math.sqrt(mean(speeds.map((speed) => (speed - centre) ** 2)));
}

/** Differences saturate, so that a stretch of failed odometry cannot outvote the rest. */
function mismatch(reference: readonly number[], sensor: readonly number[], lag: number, scale: number): number {
  const [first, end] = [Math.max(0, -lag), Math.min(sensor.length, reference.length - lag)];
  let total = 0;
  let level = 0;
  let squares = 0;
  for (let i = first; i < end; i++) {
    const gap = reference[i + lag] - sensor[i];
    total += Math.min(gap * gap, 4 * scale * scale);
    level += reference[i + lag];
    squares += reference[i + lag] * reference[i + lag];
  }
  return total / (1.5 * (squares - level ** 2 / (end - first)) + 1e-12);
}

/** Clocks whose spans overlap, or nearly, are taken at their word; otherwise both recordings are supposed to end together. */
const presumedOffset = (reference: Track, sensor: Track, hinted: number): number =>
  Math.max(reference.from - sensor.to - hinted, sensor.from + hinted - reference.to) < NEARLY ? hinted : 0;

/** Whether the rig turns now faster and now slower, by more than odometry's noise. */
export const turnsUnevenly = (track: Track): boolean => variation(angularSpeeds(track)) > LEAST_VARIATION;

/** The offsets at which two rigidly joined sensors turn equally fast, whatever their mounts and their clocks' epochs. */
function searchClock(reference: Track, sensor: Track): number[] {
  const [a, b] = [angularSpeeds(reference), angularSpeeds(sensor)];
  const scale = variation(a);
  if (!(scale > LEAST_VARIATION && b.length > 0)) return [];
  const overlap = Math.ceil(Math.min(a.length, b.length) / 2);
  const lowest = overlap - b.length;
  const costs = range(a.length + b.length - 2 * overlap + 1).map((index) => mismatch(a, b, lowest + index, scale));
  const dips = range(costs.length)
    .filter((index) => costs[index] < Math.min(MOST_MISMATCH, costs[index - 1]) && costs[index] <= costs[index + 1])
    .map((index) => {
      const [before, at, after] = costs.slice(index - 1, index + 2);
      const lag = lowest + index + (before - after) / (2 * (before - 2 * at + after));
      return { cost: at, offset: reference.from - sensor.from + lag * STEP };
    });
  const best = Math.min(...dips.map(({ cost }) => cost));
  return dips.filter(({ cost }) => cost <= AS_GOOD * best + 0.02).map(({ offset }) => offset);
}

interface ClockMatch {
  /** Roughly right. Of several that fit the turning, the nearest to the stamps; if none does, what they suggest. */
  readonly timeOffset: number;
  /** How many offsets fit the turning. Those that the stamps clearly speak against are not counted. */
  readonly fits: 'none' | 'one' | 'several';
}

export function matchClocks(reference: Track, sensor: Track, hinted: number): ClockMatch {
  const presumed = presumedOffset(reference, sensor, hinted);
  const gaps = searchClock(reference, sensor)
    .map((offset) => offset - presumed)
    .sort((a, b) => Math.abs(a) - Math.abs(b));
  if (gaps.length === 0) return { timeOffset: presumed, fits: 'none' };
  const [nearest] = gaps;
  const rivals = gaps.filter((gap) => Math.abs(gap - nearest) > WINDOW);
  const settled = rivals.every(
    (gap) => Math.abs(nearest) < NEAR_STAMPS && Math.abs(gap) > FAR_FROM_GUESS * Math.abs(nearest),
  );
  return { timeOffset: presumed + nearest, fits: settled ? 'one' : 'several' };
}

/** The same evidence for a sensor whose rough offset is in doubt, which no fit from there can see. */
export function withOpenClock(evidence: Evidence): Evidence {
  const inherited = evidence.inherited_covariance ?? evidence.marginal_covariance.map(() => 0);
  return { ...evidence, inherited_covariance: inherited.with(-1, inherited[inherited.length - 1] + OPEN_CLOCK ** 2) };
}
