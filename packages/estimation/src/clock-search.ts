import { leastBy, mean, norm, range, rotationError } from '@rigcal/geometry';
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
  let [total, level, squares] = [0, 0, 0];
  for (let i = first; i < end; i++) {
    total += Math.min((reference[i + lag] - sensor[i]) ** 2, 4 * scale * scale);
    level += reference[i + lag];
    squares += reference[i + lag] ** 2;
  }
  return total / (1.5 * (squares - level ** 2 / (end - first)) + 1e-12);
}

/** Clocks whose spans overlap, or nearly, are taken at their word; otherwise both recordings are supposed to end together. */
export const presumedOffset = (reference: Track, sensor: Track, hinted: number): number =>
  Math.max(reference.from - sensor.to - hinted, sensor.from + hinted - reference.to) < NEARLY ? hinted : 0;

/** Whether the rig turns now faster and now slower, by more than odometry's noise. */
export const turnsUnevenly = (track: Track): boolean => variation(angularSpeeds(track)) > LEAST_VARIATION;

/**
 * The offset at which two rigidly joined sensors turn equally fast, whatever their mounts and their clocks' epochs.
 * Undefined if the rig's turning does not single one out.
 */
export function searchClock(reference: Track, sensor: Track, hinted: number): number | undefined {
  const [a, b] = [angularSpeeds(reference), angularSpeeds(sensor)];
  const scale = variation(a);
  if (!(scale > LEAST_VARIATION && b.length > 0)) return undefined;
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
  if (dips.length === 0) return undefined;
  const best = Math.min(...dips.map(({ cost }) => cost));
  const presumed = presumedOffset(reference, sensor, hinted);
  return leastBy(
    dips.filter(({ cost }) => cost <= AS_GOOD * best + 0.02),
    ({ offset }) => Math.abs(offset - presumed),
  ).offset;
}
