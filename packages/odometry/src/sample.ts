import type { BodyMask } from '@rigcal/estimation';
import { clamp, quantile, scramble } from '@rigcal/geometry';

/** A sweep with fewer returns than this shows nothing. */
const LEAST_RETURNS = 50;

export const isBlind = (points: Float32Array): boolean => points.length < 4 * LEAST_RETURNS;

const squaredRange = (p: Float32Array, at: number) => p[at] * p[at] + p[at + 1] * p[at + 1] + p[at + 2] * p[at + 2];

/** At most `most` returns, one from each of so many equal runs. */
export function spreadOver(points: Float32Array, most: number, seed: number): Float32Array {
  const run = points.length / 4 / most;
  if (run <= 1) return points;
  const picked = new Float32Array(4 * most);
  for (let to = 0; to < most; to++) {
    const at = 4 * ((run * (to + scramble((seed << 16) + to))) | 0);
    for (let k = 0; k < 4; k++) picked[4 * to + k] = points[at + k];
  }
  return picked;
}

/** About `wanted` returns off the body. Those within `range` are the denser the nearer, and are thinned the more. */
export function evenSample(points: Float32Array, wanted: number, range: number, body: BodyMask): Float32Array {
  const appeals = new Float32Array(points.length / 4);
  let total = 0;
  for (let at = 0; at < points.length; at += 4) {
    if (!body.covers(points, at)) total += appeals[at / 4] = Math.min(squaredRange(points, at), range * range);
  }
  const spacing = total / wanted;
  const picked = new Float32Array(4 * Math.ceil(wanted));
  let to = 0;
  for (let index = 0, owed = 0, next = 0.5; index < appeals.length && to < picked.length; index++) {
    owed += Math.min(appeals[index], spacing);
    if (owed <= next * spacing || appeals[index] === 0) continue;
    owed -= spacing;
    next = scramble(to);
    for (let k = 0; k < 4; k++) picked[to++] = points[4 * index + k];
  }
  return picked.subarray(0, to);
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
