import type { Scan } from '@rigcal/messages';

/** Every ray of one sweep, column by column. */
export interface Sweep {
  readonly stamp: bigint;
  readonly beams: number;
  readonly columns: number;
  /** x, y, z and seconds since the stamp. A ray with no return lies at the origin. */
  readonly points: Float32Array;
}

export const hasReturn = (points: Float32Array, ray: number): boolean =>
  points[4 * ray] !== 0 || points[4 * ray + 1] !== 0 || points[4 * ray + 2] !== 0;

export function toScan({ stamp, beams, points }: Sweep): Scan {
  const kept = new Float32Array(points.length);
  const beamOf = new Uint16Array(points.length / 4);
  let count = 0;
  for (let ray = 0; ray < beamOf.length; ray++) {
    if (!hasReturn(points, ray)) continue;
    for (let k = 0; k < 4; k++) kept[4 * count + k] = points[4 * ray + k];
    beamOf[count++] = ray % beams;
  }
  return { stamp, points: kept.slice(0, 4 * count), beams: beamOf.slice(0, count) };
}
