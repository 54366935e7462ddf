import { quantile } from '@rigcal/geometry';
import type { Span } from './track';

/** A sweep with fewer returns than this shows nothing. */
const LEAST_RETURNS = 50;
const RANGE_SAMPLES = 1000;
const LOTS = 2 ** 30 - 1;
const RANK_BITS = 13;

/** LiDAR returns in the sensor's frame. */
export interface Returns {
  /** x, y, z and time. */
  readonly points: Float32Array;
  readonly beams: Uint16Array;
}

export const isBlind = (points: Float32Array): boolean => points.length < 4 * LEAST_RETURNS;

export function pickReturns({ points, beams }: Returns, indices: ArrayLike<number>): Returns {
  const [pickedPoints, pickedBeams] = [new Float32Array(4 * indices.length), new Uint16Array(indices.length)];
  for (let to = 0; to < indices.length; to++) {
    const from = indices[to];
    pickedPoints[4 * to] = points[4 * from];
    pickedPoints[4 * to + 1] = points[4 * from + 1];
    pickedPoints[4 * to + 2] = points[4 * from + 2];
    pickedPoints[4 * to + 3] = points[4 * from + 3];
    pickedBeams[to] = beams[from];
  }
  return { points: pickedPoints, beams: pickedBeams };
}

/** The returns that `kept` marks with a one. They are copied only if they are not a single run. */
export function keepReturns(returns: Returns, kept: Uint8Array): Returns {
  const runs: number[] = [];
  let count = 0;
  for (let first = kept.indexOf(1); first >= 0;) {
    const gap = kept.indexOf(0, first);
    const end = gap < 0 ? kept.length : gap;
    runs.push(first, end);
    count += end - first;
    first = kept.indexOf(1, end);
  }
  const { points, beams } = returns;
  if (count === kept.length) return returns;
  if (runs.length === 2)
    return { points: points.subarray(4 * runs[0], 4 * runs[1]), beams: beams.subarray(runs[0], runs[1]) };
  const copy = { points: new Float32Array(4 * count), beams: new Uint16Array(count) };
  for (let run = 0, to = 0; run < runs.length; to += runs[run + 1] - runs[run], run += 2) {
    copy.points.set(points.subarray(4 * runs[run], 4 * runs[run + 1]), 4 * to);
    copy.beams.set(beams.subarray(runs[run], runs[run + 1]), to);
  }
  return copy;
}

export function returnsWithin(returns: Returns, { from, to }: Span): Returns {
  const { points, beams } = returns;
  const kept = new Uint8Array(beams.length);
  for (let index = 0; index < kept.length; index++)
    if (points[4 * index + 3] >= from && points[4 * index + 3] <= to) kept[index] = 1;
  return keepReturns(returns, kept);
}

/** Each return draws a lot from its own coordinates, less their last bits, which rounding may change. */
function drawLots({ points }: Returns, below: number): { indices: Uint32Array; lots: Uint32Array; highest: number } {
  const bits = new Int32Array(points.buffer, points.byteOffset, points.length);
  const [indices, lots] = [new Uint32Array(bits.length / 4), new Uint32Array(bits.length / 4)];
  let count = 0;
  let highest = 0;
  for (let at = 0; at < bits.length; at += 4) {
    const mixed =
      Math.imul(bits[at] >> 6, 0x2c1b3c6d) ^
      Math.imul(bits[at + 1] >> 6, 0x297a2d39) ^
      Math.imul(bits[at + 2] >> 6, 0x7feb352d);
    const lot = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b) >>> 2;
    if (lot >= below) continue;
    if (lot > highest) highest = lot;
    indices[count] = at >> 2;
    lots[count++] = lot;
  }
  return { indices: indices.subarray(0, count), lots: lots.subarray(0, count), highest };
}

/**
 * The `most` returns with the lowest lots, in their order. Whether one is kept hardly depends on the others, so a few
 * returns more or fewer, given or asked for, change only a few of those kept.
 */
export function thinReturns(returns: Returns, most: number): Returns {
  if (returns.beams.length <= most) return returns;
  const likely = drawLots(returns, Math.min(LOTS, Math.ceil((LOTS * (1.1 * most + 100)) / returns.beams.length)));
  const { indices, lots, highest } = likely.lots.length >= most ? likely : drawLots(returns, LOTS);

  // Ranks lots by their leading bits, which costs far less than sorting them.
  const shift = Math.max(0, 32 - Math.clz32(highest) - RANK_BITS);
  const counts = new Uint32Array(2 ** RANK_BITS);
  for (let k = 0; k < lots.length; k++) counts[lots[k] >> shift]++;
  let last = 0;
  let ties = Math.floor(most);
  while (counts[last] < ties) ties -= counts[last++];

  let count = 0;
  for (let k = 0; k < lots.length; k++) {
    const rank = lots[k] >> shift;
    if (rank < last || (rank === last && ties-- > 0)) indices[count++] = indices[k];
  }
  return pickReturns(returns, indices.subarray(0, count));
}

export const squaredRange = (points: Float32Array, index: number): number =>
  points[4 * index] ** 2 + points[4 * index + 1] ** 2 + points[4 * index + 2] ** 2;

/** The distance within which a share of the returns lie. */
export function rangeQuantile(returns: Returns, share: number): number {
  const { points, beams } = thinReturns(returns, RANGE_SAMPLES);
  const squares = Array.from(beams, (_, index) => squaredRange(points, index));
  return Math.sqrt(quantile(squares, share));
}

/** The same returns as of one instant. */
export const withoutTimes = ({ points, beams }: Returns): Returns => ({
  points: points.map((value, at) => (at % 4 === 3 ? 0 : value)),
  beams,
});
