import { scramble } from '@rigcal/geometry';
import type { Span } from './track';

const RANGE_SAMPLES = 300;
const CANDIDATES_PER_SAMPLE = 3;

/** LiDAR returns in the sensor's frame. */
export interface Returns {
  /** x, y, z and time. */
  readonly points: Float32Array;
  readonly beams: Uint16Array;
}

export function pickReturns({ points, beams }: Returns, indices: ArrayLike<number>): Returns {
  const picked = { points: new Float32Array(4 * indices.length), beams: new Uint16Array(indices.length) };
  for (let to = 0; to < indices.length; to++) {
    const from = indices[to];
    for (let k = 0; k < 4; k++) picked.points[4 * to + k] = points[4 * from + k];
    picked.beams[to] = beams[from];
  }
  return picked;
}

export function filterReturns(returns: Returns, keep: (index: number) => boolean): Returns {
  const indices = new Uint32Array(returns.beams.length);
  let count = 0;
  for (let index = 0; index < indices.length; index++) if (keep(index)) indices[count++] = index;
  return count === indices.length ? returns : pickReturns(returns, indices.subarray(0, count));
}

export function returnsWithin(returns: Returns, { from, to }: Span): Returns {
  const { points } = returns;
  const indices = new Uint32Array(returns.beams.length);
  let count = 0;
  for (let index = 0; index < indices.length; index++) {
    if (points[4 * index + 3] >= from && points[4 * index + 3] <= to) indices[count++] = index;
  }
  return count === indices.length ? returns : pickReturns(returns, indices.subarray(0, count));
}

/** One index from each of `runs` equal runs of `length`, placed at random so that it aliases with no beam or column. */
function spreadIndices(length: number, runs: number, seed: number): Uint32Array {
  const indices = new Uint32Array(Math.min(runs, length));
  const run = length / indices.length;
  for (let index = 0, first = 0; index < indices.length; index++) {
    const end = Math.min(length, Math.floor((index + 1) * run + 1e-6));
    indices[index] = first + Math.floor(scramble(seed + index) * (end - first));
    first = end;
  }
  return indices;
}

export const thinReturns = (returns: Returns, most: number): Returns =>
  returns.beams.length <= most ? returns : pickReturns(returns, spreadIndices(returns.beams.length, most, 0));

function squaredRanges({ points }: Returns, indices: Uint32Array): Float32Array {
  const squares = new Float32Array(indices.length);
  for (let index = 0; index < indices.length; index++) {
    const at = 4 * indices[index];
    squares[index] = points[at] * points[at] + points[at + 1] * points[at + 1] + points[at + 2] * points[at + 2];
  }
  return squares;
}

/** The distance within which a share of the returns lie. */
export const rangeQuantile = (returns: Returns, share: number): number =>
  Math.sqrt(
    squaredRanges(returns, spreadIndices(returns.beams.length, RANGE_SAMPLES, 0)).sort()[
      Math.floor(share * Math.min(RANGE_SAMPLES, returns.beams.length))
    ],
  );

/**
 * About `wanted` returns, favouring distant ones so that surfaces are covered evenly. A voxel filter would do that
 * too, but it keeps too many of the noisy returns that stray across a voxel's face, which shifts a level floor.
 */
export function sampleSurfaces(returns: Returns, wanted: number, seed: number): Returns {
  if (returns.beams.length <= wanted) return returns;
  const knee = rangeQuantile(returns, 0.8) ** 2;
  const offset = Math.floor(scramble(seed) * 2 ** 29);
  const candidates = spreadIndices(returns.beams.length, CANDIDATES_PER_SAMPLE * wanted, offset);
  const appeals = squaredRanges(returns, candidates);
  let total = 0;
  for (let index = 0; index < appeals.length; index++) total += appeals[index] /= appeals[index] + knee;
  let count = 0;
  for (let index = 0; index < appeals.length; index++) {
    if (scramble(offset - 1 - index) * total < wanted * appeals[index]) candidates[count++] = candidates[index];
  }
  return pickReturns(returns, candidates.subarray(0, count));
}

/** The same returns as of one instant. */
export const withoutTimes = ({ points, beams }: Returns): Returns => ({
  points: points.map((value, at) => (at % 4 === 3 ? 0 : value)),
  beams,
});
