import { quantile } from '@rigcal/geometry';
import type { Span } from './track';

const RANGE_SAMPLES = 1000;
const LOTS = 2 ** 30 - 1;
const RANK_BITS = 13;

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
  return filterReturns(returns, (index) => points[4 * index + 3] >= from && points[4 * index + 3] <= to);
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
