import { range } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { explainUnobservable, UNSEEN } from './advice';
import { AXES, perAxis, type Axis } from './axes';
import { contradictions, doubts } from './objections';
import { rivalry } from './rivals';
import type { AxisClaim, Evidence, Verdict } from './schema';
import { SLIVER } from './thresholds';
import { reportedCovariance, uninformedDirections } from './uncertainty';

export interface Judgement {
  readonly verdict: Verdict;
  readonly reasons: string[];
  readonly axes: Record<Axis, AxisClaim>;
  readonly covariance: number[];
  readonly unobservable_directions: number[][];
}

/** The variance reported for an axis that nothing is known about. */
const UNKNOWN_VARIANCE = 1e4;

const claims = (claim: (index: number) => AxisClaim): Record<Axis, AxisClaim> =>
  Object.fromEntries(AXES.map((axis, index) => [axis, claim(index)])) as Record<Axis, AxisClaim>;

/** A judgement that claims nothing. */
export const withheld = (verdict: 'inconclusive' | 'fail', reasons: string[], fixed: readonly Axis[]): Judgement => ({
  verdict,
  reasons,
  axes: claims((index) => ({ status: fixed.includes(AXES[index]) ? 'fixed' : 'unobservable', std: null })),
  covariance: range(AXES.length ** 2).map((at) => (at % (AXES.length + 1) === 0 ? UNKNOWN_VARIANCE : 0)),
  unobservable_directions: [],
});

/** A pure function of the evidence, so that anyone can check a stored verdict. */
export function judge(evidence: Evidence): Judgement {
  const { fixed, method } = evidence;
  const covariance = reportedCovariance(evidence);
  const stds = covariance.diag().map(Math.sqrt);
  const limit = perAxis(evidence.limits);
  const free = range(AXES.length).filter((index) => !fixed.includes(AXES[index]));
  const estimated = free.filter((index) => stds[index] <= limit[index]);
  const unobservable = free.filter((index) => !estimated.includes(index));
  const missed = unobservable.filter((index) => method !== 'snapshot' || AXES[index] !== 'time');
  const unseen = uninformedDirections(evidence, unobservable);
  const reasons = missed.map((index) => explainUnobservable(index, stds[index], unseen, evidence));

  const against = contradictions(evidence, estimated);
  // A poor fit to a sliver of shared view shows only that there was nothing to fit.
  if (against.length > 0 && (evidence.search?.best.support ?? 1) < SLIVER)
    return withheld('inconclusive', [UNSEEN], fixed);
  if (against.length > 0) return withheld('fail', against, fixed);
  const unsure = doubts(evidence, stds, estimated);
  if (unsure.length > 0) return withheld('inconclusive', unsure, fixed);
  if (rivalry(evidence.search, estimated) === 'settled by the guess') {
    reasons.push(
      'The surroundings are symmetric, and a very different alignment fits too. This is the one near the guess.',
    );
  }
  // Along these the value is the guess's, which may be a metre or a radian out.
  for (const direction of unseen) covariance.add(Matrix.columnVector(direction).mmul(Matrix.rowVector(direction)));
  return {
    verdict: missed.length === 0 ? 'pass' : estimated.length > 0 ? 'partial' : 'inconclusive',
    reasons,
    axes: claims((index) =>
      estimated.includes(index)
        ? { status: 'estimated', std: stds[index] }
        : { status: free.includes(index) ? 'unobservable' : 'fixed', std: null },
    ),
    covariance: covariance.to1DArray(),
    unobservable_directions: unseen,
  };
}
