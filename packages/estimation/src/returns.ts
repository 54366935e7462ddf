import { quantile, scramble } from '@rigcal/geometry';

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

/** At most `most` returns, one from each of so many equal runs. */
export function thinReturns(returns: Returns, most: number): Returns {
  const run = returns.beams.length / most;
  if (run <= 1) return returns;
  const edge = (index: number) => Math.floor(index * run);
  return pickReturns(
    returns,
    new Uint32Array(most).map(
      (_, index) => edge(index) + Math.floor(scramble(index) * (edge(index + 1) - edge(index))),
    ),
  );
}

const squaredRange = (points: Float32Array, index: number): number =>
  points[4 * index] ** 2 + points[4 * index + 1] ** 2 + points[4 * index + 2] ** 2;

/** The distance within which a share of the returns lie. */
export function rangeQuantile(returns: Returns, share: number): number {
  const { points, beams } = thinReturns(returns, 500);
  return Math.sqrt(
    quantile(
      Array.from(beams, (_, index) => squaredRange(points, index)),
      share,
    ),
  );
}

/**
 * About `wanted` returns, favouring distant ones so that surfaces are covered evenly. A voxel filter would do that
 * too, but it keeps too many of the noisy returns that stray across a voxel's face, which shifts a level floor.
 */
export function sampleSurfaces(returns: Returns, wanted: number, seed: number): Returns {
  const { points, beams } = returns;
  if (beams.length <= wanted) return returns;
  const knee = rangeQuantile(returns, 0.8) ** 2;
  const appeal = (index: number) => {
    const squared = squaredRange(points, index);
    return squared / (squared + knee);
  };
  let total = 0;
  for (let index = 0; index < beams.length; index++) total += appeal(index);
  const offset = Math.floor(scramble(seed) * 2 ** 30);
  return filterReturns(returns, (index) => scramble(offset + index) * total < wanted * appeal(index));
}

export interface Grouped {
  /** The items' indices, group after group, each group in its original order. */
  readonly order: Uint32Array;
  /** Where each group starts in `order`, and their total at the end. */
  readonly starts: Uint32Array;
}

/** A counting sort. Items with a negative key are left out. */
export function groupByKey(keys: Int32Array, groups: number): Grouped {
  const starts = new Uint32Array(groups + 1);
  for (let index = 0; index < keys.length; index++) if (keys[index] >= 0) starts[keys[index] + 1]++;
  for (let group = 0; group < groups; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const order = new Uint32Array(starts[groups]);
  for (let index = 0; index < keys.length; index++) if (keys[index] >= 0) order[next[keys[index]]++] = index;
  return { order, starts };
}

/** The same returns as of one instant. */
export const withoutTimes = ({ points, beams }: Returns): Returns => ({
  points: points.map((value, at) => (at % 4 === 3 ? 0 : value)),
  beams,
});
