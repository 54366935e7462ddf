import { AXES, perAxis } from './axes';
import { restsOnOnePlane, rivalry } from './rivals';
import type { Evidence } from './schema';
import * as rules from './thresholds';

const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

/** Reasons to think the estimate wrong. */
export function contradictions(evidence: Evidence, estimated: readonly number[]): string[] {
  const { holdout, controls, misfit, search, fixed, limits, cross_checks = [] } = evidence;
  const { training, held_out } = holdout;
  const reasons = Object.entries(misfit)
    .filter(([, ratio]) => ratio > rules.MOST_MISFIT)
    .map(
      ([kind, ratio]) =>
        `The ${kind} residuals are ${ratio.toFixed(1)} times what the sensor's own noise allows. Check that it is mounted rigidly and recorded with the reference.`,
    );
  const heldOutDiffers =
    held_out.rms > rules.MOST_HELD_OUT_GROWTH * training.rms ||
    held_out.inlier_share < rules.LEAST_HELD_OUT_INLIERS * training.inlier_share;
  if (heldOutDiffers && training.count > 0 && held_out.count > 0) {
    reasons.push('Data that was held out of the fit does not agree with it.');
  }
  for (const { gap, std } of cross_checks.filter(({ by }) => by === 'release')) {
    const wrong = AXES.filter(
      (axis, k) =>
        fixed.includes(axis) && Math.abs(gap[k]) > Math.max(perAxis(limits)[k], rules.CROSS_CHECK_STDS * std[k]),
    );
    if (wrong.length > 0)
      reasons.push(`The data contradicts the fixed value of ${wrong.join(', ')}. Measure again, or leave it free.`);
  }
  // Where nothing is claimed, a control that scores better contradicts nothing.
  for (const { axis, forward, backward, scatter } of estimated.length > 0 ? controls : []) {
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
  { rounds, search, limits, drift = 0 }: Evidence,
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
  if (Math.abs(drift) > rules.MOST_DRIFT) {
    reasons.push(
      `Its clock seems to drift by ${(1e6 * drift).toFixed(0)} µs/s, so it was probably being adjusted. Let the clocks settle and record again.`,
    );
  }
  if (rivalry(search, estimated) === 'open') {
    reasons.push(
      'Two different alignments fit about equally well. Give a rough guess, record where the surroundings are less symmetric, or turn the rig while recording.',
    );
  } else if (search && !search.turned && restsOnOnePlane(search, estimated)) {
    reasons.push(
      'What the LiDARs share tells no more than one flat surface, which could be any other. Give a rough guess, or record where they share more.',
    );
  }
  return reasons;
}
