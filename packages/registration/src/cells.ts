import { beamBlock, BLOCKS, groupByKey, pickReturns, referenceTime, spaceBlock, timeBlock } from '@rigcal/estimation';
import type { Calibration, Returns, Span } from '@rigcal/estimation';
import type { Grouping } from '@rigcal/evidence';
import { compose, range, transform, vec3At, type Pose } from '@rigcal/geometry';
import type { ReferenceMap } from './reference-map';

/** Returns are sorted into places by poses this many seconds apart, which is exact enough for that. */
const POSE_STEP = 0.02;

/** A run of returns that share their block in each grouping. */
export interface Cell {
  readonly first: number;
  readonly count: number;
  readonly blocks: Readonly<Record<Grouping, number>>;
}

/** Each block of the `primary` grouping is one run of cells. */
export function sortIntoCells(
  reference: ReferenceMap,
  returns: Returns,
  span: Span,
  start: Calibration,
  primary: 'time' | 'space',
): { sorted: Returns; cells: Cell[] } {
  const poses = new Map<number, Pose>();
  const poseNear = (time: number) => {
    const tick = Math.round(time / POSE_STEP);
    if (!poses.has(tick))
      poses.set(tick, compose(reference.track.poseAt(referenceTime(start, tick * POSE_STEP)), start.mount));
    return poses.get(tick) as Pose;
  };
  const secondary = primary === 'time' ? 'space' : 'time';
  const keys = new Int32Array(returns.beams.length).map((_, index) => {
    const time = returns.points[4 * index + 3];
    const place = spaceBlock(...transform(poseNear(time), vec3At(returns.points, 4 * index)));
    const blocks = { time: timeBlock(time, span), space: place };
    return (blocks[primary] * BLOCKS[secondary] + blocks[secondary]) * BLOCKS.beam + beamBlock(returns.beams[index]);
  });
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
  return { sorted: pickReturns(returns, order), cells: cells.filter(({ count }) => count > 0) };
}
