import { clamp, invertDefinite, range, sum } from '@rigcal/geometry';
import type { Matrix } from 'ml-matrix';
import { AXES, perAxis, type Axis, type Scales } from './axes';
import { jackknifeStd, joinBlocks, stepWithout, type Block } from './blocks';
import type { Evidence, Grouping } from './schema';
import { CONTROL_STEP, UNINFORMED } from './thresholds';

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
  /** For each step away from the estimate, the scores of those blocks of the first grouping. */
  score(steps: readonly (readonly number[])[], blocks: readonly number[]): Promise<Score[][]>;
}

export type FitEvidence = Pick<Evidence, 'marginal_covariance' | 'jackknife' | 'holdout' | 'controls'>;

const FEWEST_BLOCKS = 4;
const isHeldOut = (block: number): boolean => block % 3 === 1;

function summarise(scores: readonly Score[]): Evidence['holdout']['training'] {
  const [count, inliers, squares] = (['count', 'inliers', 'squares'] as const).map((key) =>
    sum(scores.map((score) => score[key])),
  );
  return { count, inlier_share: inliers / Math.max(count, 1), rms: Math.sqrt(squares / Math.max(inliers, 1)) };
}

/** The other axes follow as the covariance says they would, so that none can make up for the push. */
function push(covariance: Matrix, axis: number, steps: readonly number[]): number[] {
  return covariance.getColumn(axis).map((value, other) => {
    const most = steps[other] ?? Infinity;
    return clamp((value / covariance.get(axis, axis)) * steps[axis], -most, most);
  });
}

export function jackknives({ information, groupings }: Pick<Fit, 'information' | 'groupings'>): Evidence['jackknife'] {
  return groupings
    .map(({ over, blocks }) => ({ over, blocks: blocks.filter((block) => block.information.trace() > 0) }))
    .filter(({ blocks }) => blocks.length >= FEWEST_BLOCKS)
    .map(({ over, blocks }) => ({ over, blocks: blocks.length, std: jackknifeStd(information, blocks) }));
}

/** Covariance, jackknives, a fit without the held-out blocks, and its scores there beside those of known-bad controls. */
export async function gatherEvidence(fit: Fit, limits: Scales, fixed: readonly Axis[]): Promise<FitEvidence> {
  const covariance = invertDefinite(fit.information);
  const [{ over, blocks }] = fit.groupings;
  const heldOut = range(blocks.length).filter(isHeldOut);
  const trained = stepWithout(fit.information, joinBlocks(heldOut.map((block) => blocks[block])));

  const limit = perAxis(limits);
  const steps = limit.map((value) => CONTROL_STEP * value);
  const tested = range(AXES.length).filter(
    (axis) => !fixed.includes(AXES[axis]) && Math.sqrt(covariance.get(axis, axis)) <= UNINFORMED * limit[axis],
  );
  const pushed = tested.flatMap((axis) =>
    [1, -1].map((sign) => push(covariance, axis, steps).map((value, i) => trained[i] + sign * value)),
  );
  const [training] = await fit.score(
    [trained],
    range(blocks.length).filter((block) => !isHeldOut(block)),
  );
  const [baseline, ...controlScores] = await fit.score([trained, ...pushed], heldOut);

  const rises = controlScores.map((scores) => scores.map(({ chi2 }, block) => chi2 - baseline[block].chi2));
  const controls = tested.map((axis, index) => {
    const [forward, backward] = rises.slice(2 * index);
    // A true rise is the same both ways, so the difference between them shows the part that is chance.
    const scatter = Math.hypot(...forward.map((rise, block) => (rise - backward[block]) / 2));
    return { axis: AXES[axis], step: steps[axis], forward: sum(forward), backward: sum(backward), scatter };
  });
  return {
    marginal_covariance: covariance.subMatrix(0, AXES.length - 1, 0, AXES.length - 1).to1DArray(),
    jackknife: jackknives(fit),
    holdout: { over, training: summarise(training), held_out: summarise(baseline) },
    controls,
  };
}
