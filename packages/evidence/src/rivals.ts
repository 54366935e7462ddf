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
  const offGuess = ({ from_guess }: CandidateScore) =>
    from_guess ? sizeOn(from_guess, estimated, rules.NEAR_GUESS) : NaN;
  return offGuess(search.best) <= 1 && rivals.every((rival) => offGuess(rival) >= rules.FAR_FROM_GUESS)
    ? 'settled by the guess'
    : 'open';
}
