import { leastBy, mean, range, solveVector, sum } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { AXES } from './axes';
import { joinBlocks, type Block } from './blocks';

const ALL = range(AXES.length);
/** A step in the mount or the clock counts when it stands this far out of the blocks' own scatter (an F statistic)... */
const LEAST_CONTRAST = 20;
/** ...and is big enough to matter, in metres, radians or seconds. */
const LEAST_MOVE = [0.005, 0.005, 0.005, 1e-3, 1e-3, 1e-3, 5e-4];
/** After a hard knock one side no longer fits at all, and has at most this share of the other's inliers. */
const LOST_AGREEMENT = 0.7;
/** Keeps a block that sees little from straying, at 10 cm, 0.1 rad and 0.1 s. */
const RIDGE = Matrix.eye(AXES.length).mul(100);

function mountFit(blocks: readonly Block[]): { step: number[]; gain: number } {
  const { information, gradient } = joinBlocks(blocks);
  const step = solveVector(information.selection(ALL, ALL).add(RIDGE), gradient.slice(0, AXES.length));
  return { step, gain: sum(step.map((value, i) => value * gradient[i])) };
}

function stepInMount(blocks: readonly Block[], leastContrast: number): number | undefined {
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
  return contrast > leastContrast && move.some((value, i) => Math.abs(value) > LEAST_MOVE[i]) ? first : undefined;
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
  const used = range(blocks.length).filter((index) => blocks[index].information.trace() > 0);
  if (used.length < 4) return undefined;
  const first =
    stepInAgreement(used.map((index) => inlierShares[index])) ??
    stepInMount(
      used.map((index) => blocks[index]),
      leastContrast,
    );
  return first === undefined ? undefined : used[first];
}
