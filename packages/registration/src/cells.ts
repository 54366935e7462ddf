import type { Compute } from '@rigcal/compute';
import { beamBlock, BLOCKS, groupByKey, inReferenceFrame, pickReturns, placeReturns } from '@rigcal/estimation';
import { spaceBlock, timeBlock, type Calibration, type Returns, type Span } from '@rigcal/estimation';
import type { Grouping } from '@rigcal/evidence';
import { range } from '@rigcal/geometry';
import type { ReferenceMap } from './reference-map';

/** A run of returns that share their block in each grouping. */
export interface Cell {
  readonly first: number;
  readonly count: number;
  readonly blocks: Readonly<Record<Grouping, number>>;
}

export interface SortedReturns {
  readonly returns: Returns;
  readonly cells: readonly Cell[];
  /** The grouping that is held out. Each of its blocks is one run of cells. */
  readonly primary: 'time' | 'space';
}

export async function sortIntoCells(
  compute: Compute,
  reference: ReferenceMap,
  returns: Returns,
  span: Span,
  start: Calibration,
): Promise<SortedReturns> {
  // At a standstill every stretch of time shows the same surfaces.
  const [primary, secondary] = reference.still ? (['space', 'time'] as const) : (['time', 'space'] as const);
  const placed = await placeReturns(compute, inReferenceFrame(returns, start), reference.path);
  const keys = new Int32Array(returns.beams.length);
  for (let index = 0, at = 0; index < keys.length; index++, at += 4) {
    const time = timeBlock(returns.points[at + 3], span);
    const space = spaceBlock(placed[at], placed[at + 1], placed[at + 2]);
    const cell = primary === 'time' ? time * BLOCKS.space + space : space * BLOCKS.time + time;
    keys[index] = cell * BLOCKS.beam + beamBlock(returns.beams[index]);
  }
  const { order, starts } = groupByKey(keys, BLOCKS.time * BLOCKS.space * BLOCKS.beam);
  const cells = range(starts.length - 1).map((key) => ({
    first: starts[key],
    count: starts[key + 1] - starts[key],
    blocks: {
      [primary]: Math.floor(key / BLOCKS.beam / BLOCKS[secondary]),
      [secondary]: Math.floor(key / BLOCKS.beam) % BLOCKS[secondary],
      beam: key % BLOCKS.beam,
    } as Cell['blocks'],
  }));
  return { returns: pickReturns(returns, order), primary, cells: cells.filter(({ count }) => count > 0) };
}
