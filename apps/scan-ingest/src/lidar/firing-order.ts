import { DEGREE, median, sum } from '@rigcal/geometry';
import { readReturns, type CloudLayout, type Returns } from '@rigcal/messages';
import { azimuthOf, elevationOf, TURN, wrap } from './directions';

/** +1 turns from +x towards +y. */
export type Spin = 1 | -1;

/** How a point's place in a cloud tells when it was measured. `share` is the part of a period that the cloud spans. */
export type FiringOrder =
  /** Each row, each column or each point of the cloud follows the one before it. */
  | { readonly kind: 'rows' | 'columns' | 'points'; readonly share: number }
  /** One turn in firing order, in which missing returns may be left out: time follows the azimuth. */
  | { readonly kind: 'turn'; readonly share: number; readonly spin: Spin }
  /** Each ring makes a turn of its own. It starts at `seam`, or else where the rings of each cloud do. */
  | { readonly kind: 'rings'; readonly share: number; readonly spin: Spin; readonly seam?: number | undefined };

/** Returns of one laser differ in elevation by less than this, and neighbours in azimuth by less than that. */
const SAME_RING = 0.15 * DEGREE;
const NEIGHBOURS = 30 * DEGREE;

/** The steps from each return to the one it is paired with. */
interface Steps {
  readonly azimuth: number[];
  readonly elevation: number[];
}

const shareOf = <Value>(values: readonly Value[], holds: (value: Value) => boolean) =>
  values.filter(holds).length / values.length;
const medianSize = (values: readonly number[]) => median(values.map(Math.abs));
/** A driver cuts its turns at whole packets, a little short or long. */
const snapped = (turns: number) => (Math.abs(turns) > 0.94 ? 1 : Math.abs(turns));

function stepsBetween({ points, beams }: Returns, partnerOf: (i: number) => number | undefined, stride = 1): Steps {
  const steps: Steps = { azimuth: [], elevation: [] };
  for (let i = 0; i < beams.length; i += stride) {
    const partner = partnerOf(i) ?? -1;
    if (partner < 0 || partner >= beams.length) continue;
    steps.azimuth.push(wrap(azimuthOf(points, partner) - azimuthOf(points, i)));
    steps.elevation.push(elevationOf(points, partner) - elevationOf(points, i));
  }
  return steps;
}

/** Time runs along the axis on which elevation stays the same. */
function organisedOrder({ width, height }: CloudLayout, returns: Returns): FiringOrder | undefined {
  const { indices } = returns;
  const inSlot = new Int32Array(width * height).fill(-1);
  indices.forEach((slot, i) => (inSlot[slot] = i));
  const axes = [
    {
      kind: 'columns',
      count: width,
      partnerOf: (i: number) => ((indices[i] + 1) % width ? inSlot[indices[i] + 1] : -1),
    },
    { kind: 'rows', count: height, partnerOf: (i: number) => inSlot[indices[i] + width] },
  ] as const;
  for (const { kind, count, partnerOf } of axes.toSorted((a, b) => b.count - a.count)) {
    const steps = stepsBetween(returns, partnerOf, 7);
    if (!(medianSize(steps.elevation) < SAME_RING && medianSize(steps.azimuth) < 3 * DEGREE)) continue;
    const near = steps.azimuth.filter((step) => Math.abs(step) < 5 * DEGREE);
    const turns = (count * sum(near)) / near.length / TURN;
    // A mirror that scans to and fro makes no headway in azimuth, yet takes the whole period.
    return { kind, share: Math.abs(turns) < 0.05 ? 1 : snapped(turns) };
  }
  return undefined;
}

/** KITTI stores each of 64 rings counterclockwise from the front, though its Velodyne turned clockwise from the rear. */
function isKitti({ beam }: CloudLayout, { points, beams }: Returns, turns: number): boolean {
  const ends = [0, beams.length - 1].map((i) => Math.abs(azimuthOf(points, i)));
  return !beam && turns > 45 && turns < 66 && Math.min(...ends) < 45 * DEGREE;
}

function flatOrder(layout: CloudLayout, returns: Returns): FiringOrder | undefined {
  const steps = stepsBetween(returns, (i) => i + 1);
  const near = steps.azimuth.filter((step) => Math.abs(step) < NEIGHBOURS);
  if (!(near.length > 0.9 * steps.azimuth.length)) return undefined;
  const turns = sum(near) / TURN;
  const spin = turns < 0 ? -1 : 1;
  const advances = (azimuths: readonly number[]) => shareOf(azimuths, (step) => spin * step > 0) > 0.9;

  if (Math.abs(turns) > 1.5 && medianSize(steps.elevation) < SAME_RING && advances(near)) {
    return isKitti(layout, returns, turns)
      ? { kind: 'rings', share: 1, spin: -1, seam: Math.PI }
      : { kind: 'rings', share: 1, spin };
  }
  const stride = Math.ceil(returns.beams.length / 16);
  const strides = stepsBetween(returns, (i) => i + stride, stride).azimuth;
  if (Math.abs(turns) < 1.5 && advances(strides)) {
    return { kind: 'turn', share: snapped((16 * sum(strides)) / strides.length / TURN), spin };
  }
  // A voxel filter leaves neighbours together too, but sorted by height.
  const heights = Array.from({ length: 15 }, (_, k) => returns.points[4 * k * stride + 2]);
  const isSorted =
    heights.every((height, k) => k === 0 || height > heights[k - 1] - 0.25) && heights[14] > heights[0] + 0.25;
  const isPath = medianSize(steps.azimuth) < 5 * DEGREE && medianSize(steps.elevation) < 5 * DEGREE;
  return isPath && !isSorted ? { kind: 'points', share: 1 } : undefined;
}

/** Undefined if the cloud shows no order. */
export function inferFiringOrder(layout: CloudLayout): FiringOrder | undefined {
  const isFlat = layout.width === 1 || layout.height === 1;
  // Only Livox calls its lasers lines, and it sends points as they come.
  if (isFlat && layout.beam?.name === 'line') return { kind: 'points', share: 1 };
  const returns = readReturns(layout);
  return (isFlat ? undefined : organisedOrder(layout, returns)) ?? flatOrder(layout, returns);
}
