import { DEGREE } from '@rigcal/geometry';
import type { Returns } from '@rigcal/messages';

export const TURN = 2 * Math.PI;

/** Into [−π, π]. */
export const wrap = (angle: number): number => angle - TURN * Math.round(angle / TURN);

export const azimuthOf = (points: Float32Array, i: number): number => Math.atan2(points[4 * i + 1], points[4 * i]);

export const elevationOf = (points: Float32Array, i: number): number =>
  Math.atan2(points[4 * i + 2], Math.sqrt(points[4 * i] ** 2 + points[4 * i + 1] ** 2));

/** Taller than the gaps between the beams of sparse LiDARs, so that those count as seen. */
const CELL = { azimuth: 6 * DEGREE, elevation: 3 * DEGREE };

/** The solid angle in which returns were seen, in steradians. */
export function solidAngleOf(clouds: readonly Pick<Returns, 'points'>[]): number {
  const cells = new Map<number, number>();
  for (const { points } of clouds) {
    for (let i = 0; 4 * i < points.length; i++) {
      const row = Math.floor(elevationOf(points, i) / CELL.elevation);
      cells.set(1000 * row + Math.floor(azimuthOf(points, i) / CELL.azimuth), row);
    }
  }
  const heights = [...cells.values()].map((row) => Math.cos((row + 0.5) * CELL.elevation) * CELL.elevation);
  return heights.reduce((sum, height) => sum + height * CELL.azimuth, 0);
}
