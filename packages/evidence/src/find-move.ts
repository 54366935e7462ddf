import { invertDefinite, leastBy, mean, principalAxes, range, solveVector, sum } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { AXES } from './axes';
import { FEWEST_BLOCKS, isInformed, joinBlocks, type Block } from './blocks';

const ALL = range(AXES.length);
/** A step in the mount or the clock counts when it stands this far out of the blocks' own scatter (an F statistic)... */
const LEAST_CONTRAST = 20;
/** ...and is big enough to matter, in metres, radians or seconds. */
const LEAST_MOVE = [0.005, 0.005, 0.005, 1e-3, 1e-3, 1e-3, 5e-4];
/** Chance makes a step of this contrast about one time in twenty. */
export const FAINT_CONTRAST = 3;
/** After a hard knock one side no longer fits at all, and has at most this share of the other's inliers. */
const LOST_AGREEMENT = 0.7;
/** Keeps a block that sees little from straying, at 10 cm, 0.1 rad and 0.1 s. */
const withRidge = (information: Matrix): Matrix => Matrix.eye(information.rows).mul(100).add(information);

function mountFit(blocks: readonly Block[]): { step: number[]; gain: number } {
  const { information, gradient } = joinBlocks(blocks);
  const step = solveVector(withRidge(information.selection(ALL, ALL)), gradient.slice(0, AXES.length));
  return { step, gain: sum(step.map((value, i) => value * gradient[i])) };
}

/** The split of the blocks into two mounts that explains the most. */
function likeliestStep(blocks: readonly Block[]): { first: number; contrast: number; move: number[] } {
  const splits = range(blocks.length - 1).map((index) => {
    const [before, after] = [mountFit(blocks.slice(0, index + 1)), mountFit(blocks.slice(index + 1))];
    return {
      first: index + 1,
      gain: before.gain + after.gain,
      move: after.step.map((value, i) => value - before.step[i]),
    };
  });
  const { first, gain, move } = leastBy(splits, (split) => -split.gain);
  const scatter = (sum(blocks.map((block) => mountFit([block]).gain)) - gain) / (AXES.length * (blocks.length - 2));
  const contrast = (gain - mountFit(blocks).gain) / AXES.length / Math.max(scatter, 1);
  return { first, contrast, move };
}

function stepInMount(blocks: readonly Block[], leastContrast: number): number | undefined {
  const { first, contrast, move } = likeliestStep(blocks);
  return contrast > leastContrast && move.some((value, i) => Math.abs(value) > LEAST_MOVE[i]) ? first : undefined;
}

/** What the blocks do not hold, such as a fixed axis. Rounding can leave less than nothing along some directions. */
const priorsIn = (information: Matrix, blocks: readonly Block[]): Matrix =>
  principalAxes(Matrix.sub(information, joinBlocks(blocks).information)).reduce<Matrix>(
    (total, { value, direction }) =>
      total.add(Matrix.columnVector(direction).mmul(Matrix.rowVector(direction)).mul(Math.max(value, 0))),
    Matrix.zeros(information.rows, information.columns),
  );

/**
 * A step too faint or too small to be called a knock may still be one. These stds then reach the mount that the data
 * after it gives alone, and are no smaller than that data's own. Undefined with no such step.
 */
export function faintStepStd(information: Matrix, overTime: readonly Block[]): number[] | undefined {
  const blocks = overTime.filter(isInformed);
  if (blocks.length < FEWEST_BLOCKS) return undefined;
  const { first, contrast } = likeliestStep(blocks);
  if (!(contrast > FAINT_CONTRAST)) return undefined;
  const covariance = invertDefinite(
    withRidge(priorsIn(information, blocks)).add(joinBlocks(blocks.slice(first)).information),
  );
  const gap = covariance.mmul(Matrix.columnVector([...joinBlocks(blocks.slice(0, first)).gradient])).getColumn(0);
  return ALL.map((axis) => Math.sqrt((gap[axis] / 2) ** 2 + covariance.get(axis, axis)));
}

/** Where two or more values are best cut into a run at one level and a run at another: the index that starts the second. */
export function levelChange(values: readonly number[]): number {
  const scatter = (side: readonly number[]) => sum(side.map((value) => value ** 2)) - side.length * mean(side) ** 2;
  return leastBy(range(values.length).slice(1), (at) => scatter(values.slice(0, at)) + scatter(values.slice(at)));
}

function stepInAgreement(shares: readonly number[]): number | undefined {
  const first = levelChange(shares);
  const means = [shares.slice(0, first), shares.slice(first)].map(mean);
  return Math.min(...means) < LOST_AGREEMENT * Math.max(...means) ? first : undefined;
}

/**
 * Looks through consecutive blocks of time for a sensor that was knocked or whose clock was stepped, given each block's share of inliers.
 * Returns the first block that lies mostly after the knock.
 */
export function findMove(
  blocks: readonly Block[],
  inlierShares: readonly number[],
  leastContrast = LEAST_CONTRAST,
): number | undefined {
  const used = range(blocks.length).filter((index) => isInformed(blocks[index]));
  if (used.length < FEWEST_BLOCKS) return undefined;
  const first =
    stepInAgreement(used.map((index) => inlierShares[index])) ??
    stepInMount(
      used.map((index) => blocks[index]),
      leastContrast,
    );
  return first === undefined ? undefined : used[first];
}
