import type { BodyMask } from '@rigcal/estimation';
import { clamp, quantile, scramble } from '@rigcal/geometry';

/** A sweep with fewer returns than this shows nothing. */
const LEAST_RETURNS = 50;

export const isBlind = (points: Float32Array): boolean => points.length < 4 * LEAST_RETURNS;

const squaredRange = (p: Float32Array, at: number) => p[at] * p[at] + p[at + 1] * p[at + 1] + p[at + 2] * p[at + 2];

/** The most returns that a sample may be chosen among. */
export const MOST_CANDIDATES = 36000;

// Fresh memory costs more than filling it does, so these are kept.
const chosen = new Int32Array(MOST_CANDIDATES);
const appeals = new Float32Array(MOST_CANDIDATES);

/** Copies the first `count` of the chosen returns. The first loop is short, so it waits for many of them at once. */
function gather(points: Float32Array, count: number, room: Float32Array = new Float32Array(4 * count)): Float32Array {
  for (let index = 0; index < count; index++) room[4 * index] = points[4 * chosen[index]];
  for (let index = 0, to = 0; index < count; index++, to += 4) {
    const at = 4 * chosen[index];
    room[to + 1] = points[at + 1];
    room[to + 2] = points[at + 2];
    room[to + 3] = points[at + 3];
  }
  return room.subarray(0, 4 * count);
}

/** At most `most` returns, one from each of so many equal runs. They are put in `room`, if that is given. */
export function spreadOver(points: Float32Array, most: number, seed: number, room?: Float32Array): Float32Array {
  const run = points.length / 4 / most;
  if (run <= 1) return points;
  for (let index = 0; index < most; index++) chosen[index] = run * (index + scramble((seed << 16) + index));
  return gather(points, most, room);
}

function rateAppeals(points: Float32Array, squaredKnee: number, body: BodyMask): number {
  let total = 0;
  for (let index = 0, at = 0; at < points.length; index++, at += 4) {
    const squared = squaredRange(points, at);
    total += appeals[index] = body.covers(points, at) ? 0 : squared < squaredKnee ? squared : squaredKnee;
  }
  return total;
}

/** Chooses a return each time the appeals add up to another `spacing`, with some jitter. Returns how many. */
function chooseByAppeal(candidates: number, wanted: number, spacing: number): number {
  let count = 0;
  for (let index = 0, owed = 0, due = 0.5 * spacing; index < candidates && count < wanted; index++) {
    const appeal = appeals[index];
    owed += appeal < spacing ? appeal : spacing;
    if (owed <= due || appeal === 0) continue;
    owed -= spacing;
    due = scramble(4 * count) * spacing;
    chosen[count++] = index;
  }
  return count;
}

/** About `wanted` returns off the body. Those within `range` are the denser the nearer, and are thinned the more. */
export function evenSample(points: Float32Array, wanted: number, range: number, body: BodyMask): Float32Array {
  const spacing = rateAppeals(points, range * range, body) / wanted;
  return gather(points, chooseByAppeal(points.length / 4, wanted, spacing));
}

export function latestTime(points: Float32Array): number {
  let latest = 0;
  for (let at = 3; at < points.length; at += 4) if (points[at] > latest) latest = points[at];
  return latest;
}

/** How far away the surroundings are. Voxel sizes and tolerances follow from it, so that no scene needs settings. */
export function sceneRange(points: Float32Array): number {
  const few = spreadOver(points, 200, 0);
  const squares = new Float64Array(few.length / 4).map((_, index) => squaredRange(few, 4 * index));
  return clamp(Math.sqrt(few.length > 0 ? quantile(squares, 0.8) : 0), 3, 20);
}
