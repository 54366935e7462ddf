import { AXES, perAxis } from './axes';
import { rivalry } from './rivals';
import type { Evidence } from './schema';
import * as rules from './thresholds';

const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

/** Reasons to think the estimate wrong. */
export function contradictions({ holdout, controls, misfit, search }: Evidence): string[] {
  const { training, held_out } = holdout;
  const reasons = Object.entries(misfit)
    .filter(([, ratio]) => ratio > rules.MOST_MISFIT)
    .map(
      ([kind, ratio]) =>
        `The ${kind} residuals are ${ratio.toFixed(1)} times what the sensor's own noise allows. Check that it is mounted rigidly and recorded with the reference.`,
    );
  if (
    held_out.rms > rules.MOST_HELD_OUT_GROWTH * training.rms ||
    held_out.inlier_share < rules.LEAST_HELD_OUT_INLIERS * training.inlier_share
  ) {
    reasons.push('Data that was held out of the fit does not agree with it.');
  }
  for (const { axis, forward, backward, scatter } of controls) {
    if (Math.min(forward, backward) < -rules.CONTROL_MARGIN * scatter)
      reasons.push(`A deliberately wrong ${axis} fits the held-out data better than the estimate.`);
  }
  if (search && search.best.conflict > rules.MOST_CONFLICT[search.turned ? 'turned' : 'still']) {
    reasons.push(
      `Even at the best alignment, ${percent(search.best.conflict)} of the returns lie where the other sensor sees empty space. The clouds may not show the same place.`,
    );
  }
  return reasons;
}

/** Reasons to think that the estimate is not the only one, or not the last. */
export function doubts(
  { rounds, search, limits }: Evidence,
  stds: readonly number[],
  estimated: readonly number[],
): string[] {
  const limit = perAxis(limits);
  const change = rounds.at(-1)?.change;
  const moving = estimated.filter(
    (axis) => !change || Math.abs(change[axis]) > Math.max(stds[axis], rules.NEGLIGIBLE_CHANGE * limit[axis]),
  );
  const reasons = [];
  if (moving.length > 0)
    reasons.push(`The estimate of ${moving.map((axis) => AXES[axis]).join(', ')} was still moving in the last round.`);
  if (rivalry(search, estimated) === 'open') {
    reasons.push(
      'Two different alignments fit about equally well. Give a rough guess, record where the surroundings are less symmetric, or turn the rig while recording.',
    );
  }
  return reasons;
}
