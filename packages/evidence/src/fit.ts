import type { Matrix } from 'ml-matrix';
import type { Block } from './blocks';
import type { Grouping } from './schema';

/** How well one block's residuals fit, in units of the noise. */
export interface Score {
  /** The robust cost, on the scale of a χ². */
  readonly chi2: number;
  readonly count: number;
  readonly inliers: number;
  /** Σ r² over the inliers. */
  readonly squares: number;
}

/** What an estimator shows of its converged fit. */
export interface Fit {
  /** Of all the data and the priors. */
  readonly information: Matrix;
  /** Ways of dividing all the data. Blocks of the first are held out. */
  readonly groupings: readonly { readonly over: Grouping; readonly blocks: readonly Block[] }[];
  /** How far a step can move the χ² of each residual, on average and both ways alike, though it changes nothing real. */
  readonly bias?: number;
  /** For each step away from the estimate, the scores of those blocks of the first grouping. */
  score(steps: readonly (readonly number[])[], blocks: readonly number[]): Promise<Score[][]>;
}
