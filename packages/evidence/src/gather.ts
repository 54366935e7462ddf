import { invertDefinite, range, sum } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { AXES, type Axis, type Scales } from './axes';
import { FEWEST_BLOCKS, isInformed, jackknifeStd, joinBlocks } from './blocks';
import { HELD_OUT_FOLD, runControls, withoutFold } from './controls';
import { faintStepStd } from './find-move';
import type { Fit, Score } from './fit';
import type { Evidence } from './schema';

type FitEvidence = Pick<Evidence, 'marginal_covariance' | 'jackknife' | 'holdout' | 'controls' | 'cross_checks'>;

function summarise(scores: readonly Score[]): Evidence['holdout']['training'] {
  const [count, inliers, squares] = (['count', 'inliers', 'squares'] as const).map((key) =>
    sum(scores.map((score) => score[key])),
  );
  return { count, inlier_share: inliers / Math.max(count, 1), rms: Math.sqrt(squares / Math.max(inliers, 1)) };
}

/** The jackknife over time, made at least as wide as a faint step asks. */
export const coveringStep = (
  jackknife: Evidence['jackknife'],
  stepStd: readonly number[] = [],
): Evidence['jackknife'] =>
  jackknife.map((each) =>
    each.over === 'time' ? { ...each, std: each.std.map((std, axis) => Math.max(std, stepStd[axis] ?? 0)) } : each,
  );

export function jackknives({ information, groupings }: Pick<Fit, 'information' | 'groupings'>): Evidence['jackknife'] {
  const plain = groupings
    .map(({ over, blocks }) => ({ over, blocks: blocks.filter(isInformed) }))
    .filter(({ blocks }) => blocks.length >= FEWEST_BLOCKS)
    .map(({ over, blocks }) => ({ over, blocks: blocks.length, std: jackknifeStd(information, blocks) }));
  const overTime = groupings.find(({ over }) => over === 'time')?.blocks ?? [];
  return coveringStep(plain, faintStepStd(information, overTime));
}

/** Where the data alone would take the estimate. A wrong fixed axis bends the others, which this shows. */
function released({ groupings: [{ blocks }] }: Fit): NonNullable<Evidence['cross_checks']>[number] {
  const { information, gradient } = joinBlocks(blocks);
  const axes = range(AXES.length);
  const covariance = invertDefinite(information.selection(axes, axes).add(Matrix.eye(AXES.length)));
  const gap = covariance
    .mmul(Matrix.columnVector(gradient.slice(0, AXES.length)))
    .neg()
    .getColumn(0);
  return { by: 'release', gap, std: covariance.diag().map(Math.sqrt) };
}

/** Covariance, jackknives, a fit without the held-out blocks, its score there, and known-bad controls. */
export async function gatherEvidence(fit: Fit, limits: Scales, fixed: readonly Axis[]): Promise<FitEvidence> {
  const covariance = invertDefinite(fit.information);
  const { trained, training, heldOut } = withoutFold(fit, HELD_OUT_FOLD);
  const [[seen], [unseen]] = [await fit.score([trained], training), await fit.score([trained], heldOut)];
  return {
    marginal_covariance: covariance.subMatrix(0, AXES.length - 1, 0, AXES.length - 1).to1DArray(),
    jackknife: jackknives(fit),
    holdout: { over: fit.groupings[0].over, training: summarise(seen), held_out: summarise(unseen) },
    ...(fixed.length > 0 && { cross_checks: [released(fit)] }),
    controls: await runControls(fit, covariance, limits, fixed),
  };
}
