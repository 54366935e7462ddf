import { BodyMask } from '@rigcal/estimation';
import { clamp, quantile, scramble } from '@rigcal/geometry';

const squaredRange = (p: Float32Array, at: number) => p[at] * p[at] + p[at + 1] * p[at + 1] + p[at + 2] * p[at + 2];

/** The most returns that a sample may have. They are chosen among `CHOICE` times as many candidates. */
export const MOST_SAMPLED = 12000;
export const CHOICE = 3;

// Fresh memory costs more than filling it does, so these are kept. `chosen` holds where returns start.
const chosen = new Int32Array(CHOICE * MOST_SAMPLED);
const appeals = new Float32Array(CHOICE * MOST_SAMPLED);

const JITTERS = new Float64Array(4096).map((_, index) => scramble(index + 1));
const jitter = (index: number) => JITTERS[index & 4095];

/** With no branch, as none could be predicted where near and far beams take turns. */
const lesser = (a: number, b: number) => (a + b - Math.abs(a - b)) / 2;

/** Chooses one return from each of at most `most` equal runs, and says how many. */
function chooseSpread(points: Float32Array, most: number, seed: number): number {
  const count = Math.min(most, points.length / 4);
  const run = points.length / 4 / count;
  const first = (scramble(seed) * JITTERS.length) | 0;
  for (let index = 0; index < count; index++) chosen[index] = (run * (index + jitter(first + index))) << 2;
  return count;
}

/** Copies the returns that start at the first `count` of `starts` into `room`. */
export function gather(points: Float32Array, starts: Int32Array, count: number, room: Float32Array): Float32Array {
  for (let index = 0, to = 0; index < count; index++, to += 4) {
    const at = starts[index];
    room[to] = points[at];
    room[to + 1] = points[at + 1];
    room[to + 2] = points[at + 2];
    room[to + 3] = points[at + 3];
  }
  return room.subarray(0, 4 * count);
}

/** At most `most` returns from all over the sweep. */
export const spreadOver = (points: Float32Array, most: number): Float32Array =>
  gather(points, chosen, chooseSpread(points, most, 0), new Float32Array(4 * most));

export interface Sampling {
  readonly wanted: number;
  /** Returns within this range are the denser the nearer, and are thinned the more. */
  readonly range: number;
  readonly body: BodyMask;
  readonly seed: number;
  /** Receives the sample. */
  readonly room: Float32Array;
  /** Receives where the candidates start that are near enough to be the body's. */
  readonly near: Int32Array;
}

/** Reads the candidates' times, and returns the latest. A loop this short waits for many returns at once. */
function latestOf(points: Float32Array, candidates: number): number {
  for (let index = 0; index < candidates; index++) appeals[index] = points[chosen[index] + 3];
  let latest = 0;
  for (let index = 0; index < candidates; index++) if (appeals[index] > latest) latest = appeals[index];
  return latest;
}

function rateAppeals(points: Float32Array, candidates: number, { range, body, near }: Sampling) {
  const [squaredKnee, squaredReach, isMasking] = [range ** 2, BodyMask.REACH ** 2, !body.isEmpty];
  let total = 0;
  let nearCount = 0;
  for (let index = 0; index < candidates; index++) {
    const at = chosen[index];
    const squared = squaredRange(points, at);
    near[nearCount] = at;
    nearCount += +(squared < squaredReach);
    total += appeals[index] = isMasking && body.covers(points, at) ? 0 : lesser(squared, squaredKnee);
  }
  return { total, nearCount };
}

/** Keeps a candidate each time the appeals add up to another `spacing`, with some jitter, and says how many. */
function chooseByAppeal(candidates: number, wanted: number, spacing: number): number {
  const perAppeal = 1 / spacing;
  let count = 0;
  for (let index = 0, total = 0; index < candidates && count < wanted; index++) {
    const appeal = appeals[index];
    total += lesser(appeal * perAppeal, 1);
    const whole = total | 0;
    const due = whole + +(total - whole > jitter(whole));
    chosen[count] = chosen[index];
    count += +(due > count) & +(appeal > 0);
  }
  return count;
}

/** About `wanted` returns off the body, when the sweep ended, and how many candidates were near. */
export function evenSample(points: Float32Array, sampling: Sampling) {
  const { wanted, seed, room } = sampling;
  const candidates = chooseSpread(points, CHOICE * wanted, seed);
  const latest = latestOf(points, candidates);
  const { total, nearCount } = rateAppeals(points, candidates, sampling);
  return {
    points: gather(points, chosen, chooseByAppeal(candidates, wanted, total / wanted), room),
    latest,
    nearCount,
  };
}

/** How far away the surroundings are. Voxel sizes and tolerances follow from it, so that no scene needs settings. */
export function sceneRange(points: Float32Array): number {
  const few = spreadOver(points, 200);
  const squares = new Float64Array(few.length / 4).map((_, index) => squaredRange(few, 4 * index));
  return clamp(Math.sqrt(few.length > 0 ? quantile(squares, 0.8) : 0), 3, 20);
}
