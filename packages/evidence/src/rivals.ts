import type { CandidateScore, Evidence } from './schema';
import * as rules from './thresholds';

type Fitness = Pick<CandidateScore, 'support' | 'conflict'>;

export const fitsToo = (rival: Fitness, best: Fitness): boolean =>
  rival.support >= rules.RIVAL_SUPPORT * best.support &&
  rival.conflict <= rules.RIVAL_CONFLICT.times * best.conflict + rules.RIVAL_CONFLICT.plus;

/** The largest of a mount's differences on the given axes, in units of a length and an angle. */
const sizeOn = (
  gap: readonly number[],
  axes: readonly number[],
  unit: { translation: number; rotation: number },
): number =>
  Math.max(
    0,
    ...axes
      .filter((axis) => axis < 6)
      .map((axis) => Math.abs(gap[axis]) / (axis < 3 ? unit.translation : unit.rotation)),
  );

const offGuess = ({ from_guess }: CandidateScore, axes: readonly number[]): number =>
  from_guess ? sizeOn(from_guess, axes, rules.NEAR_GUESS) : NaN;

/** One plane gives at most three axes, and any wall fits any floor. Only a guess can vouch for such a match. */
export function restsOnOnePlane({ best }: NonNullable<Evidence['search']>, estimated: readonly number[]): boolean {
  const count = estimated.filter((axis) => axis < 6).length;
  return count > 0 && count <= 3 && !(offGuess(best, estimated) <= 1);
}

/**
 * Whether another alignment fits as well as the chosen one. One that differs only on axes that are not claimed, such
 * as a slide along a corridor, is no rival. A guess settles the matter only if it is near the one and far from all others.
 */
export function rivalry(
  search: Evidence['search'],
  estimated: readonly number[],
): 'none' | 'settled by the guess' | 'open' {
  if (!search) return 'none';
  const rivals = search.rivals.filter(
    (rival) => fitsToo(rival, search.best) && sizeOn(rival.from_best, estimated, rules.DISTINCT) > 1,
  );
  if (rivals.length === 0) return 'none';
  return offGuess(search.best, estimated) <= 1 &&
    rivals.every((rival) => offGuess(rival, estimated) >= rules.FAR_FROM_GUESS)
    ? 'settled by the guess'
    : 'open';
}
