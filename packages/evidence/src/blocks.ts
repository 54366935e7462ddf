import { mean, range, solveVector, sum } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { AXES } from './axes';

/**
 * What one block of the data says about the calibration at the final estimate: JᵀJ and Jᵀr in units of the noise.
 * The seven axes come first; any further unknowns are nuisances.
 */
export interface Block {
  readonly information: Matrix;
  readonly gradient: readonly number[];
}

/** Fewer cannot show how they scatter. */
export const FEWEST_BLOCKS = 4;

export const isInformed = ({ information }: Block): boolean => information.trace() > 0;

export const joinBlocks = (blocks: readonly Block[]): Block => ({
  information: blocks.slice(1).reduce((total, block) => total.add(block.information), blocks[0].information.clone()),
  gradient: blocks[0].gradient.map((_, i) => sum(blocks.map(({ gradient }) => gradient[i]))),
});

export const gaussNewtonStep = ({ information, gradient }: Block): number[] =>
  solveVector(information, gradient).map((value) => -value);

/** The Gauss-Newton step from the estimate on all the data to the one without this block. */
export const stepWithout = (information: Matrix, block: Block): number[] =>
  solveVector(Matrix.sub(information, block.information), block.gradient);

/** The delete-one-block jackknife. */
export function jackknifeStd(information: Matrix, blocks: readonly Block[]): number[] {
  const steps = blocks.map((block) => stepWithout(information, block));
  return range(AXES.length).map((axis) => {
    const centre = mean(steps.map((step) => step[axis]));
    return Math.sqrt((blocks.length - 1) * mean(steps.map((step) => (step[axis] - centre) ** 2)));
  });
}
