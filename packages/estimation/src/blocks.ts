import { clamp, scramble } from '@rigcal/geometry';
import type { Span } from './track';

/** How the data is divided for the jackknives. Errors that last, that belong to a surface, and to a laser each need their own. */
export const BLOCKS = { time: 18, space: 15, beam: 8 } as const;

/** About the size of one surface, in metres. */
const PLACE_SIZE = 2;

export const timeBlock = (time: number, { from, to }: Span): number =>
  clamp(Math.floor(((time - from) / (to - from || 1)) * BLOCKS.time), 0, BLOCKS.time - 1);

/** Where the data after a knock surely begins, given the first block that lies mostly after it. */
export const afterBlock = (block: number, { from, to }: Span): number =>
  from + ((block + 0.75) / BLOCKS.time) * (to - from);

/** Places are dealt out to the blocks at random. The odd offset keeps their faces off level floors. */
export function spaceBlock(x: number, y: number, z: number): number {
  const cell = (value: number) => Math.floor(value / PLACE_SIZE + 0.37);
  return Math.floor(scramble(cell(x) + 1021 * cell(y) + 1048573 * cell(z)) * BLOCKS.space);
}

export const beamBlock = (beam: number): number => beam % BLOCKS.beam;
