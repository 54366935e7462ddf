import { AXES, LOOSE, perAxis } from '@rigcal/evidence';
import { calibrationError, type Hint } from './calibration';
import { noEstimate, type Estimate } from './estimate';
import type { Recheck } from './recheck';

/** A later stretch is short and may run along plain odometry, so a difference must exceed this as well as its stds. */
const LEAST_MOVE = perAxis({ translation: 0.01, rotation: 0.002, time: 0.003 });
const MOVE_STDS = 4;

const MOVED_LATE = 'It moved after the last motion that could place it. Turn the rig about two axes, back and forth.';

const stdsOf = ({ axes }: Estimate, unknown: number): number[] => AXES.map((axis) => axes[axis].std ?? unknown);

/** Whether later data put a sensor clearly off an estimate, along an axis that the estimate claims. */
export function showsMove(estimate: Estimate, { change, stds }: Pick<Recheck, 'change' | 'stds'>): boolean {
  return stdsOf(estimate, Infinity).some(
    (std, axis) => Math.abs(change[axis]) > LEAST_MOVE[axis] + MOVE_STDS * Math.hypot(std, stds[axis]),
  );
}

/** For a sensor that moved at that time on its own clock, with too little data after it to be placed again. */
export const movedLate = (hint: Hint, movedAt: number): Estimate => ({ ...noEstimate(hint, MOVED_LATE), movedAt });

/** What to suppose of a sensor in a later stretch: that it has stayed where it was. The user's fixed axes come first. */
export function hintAfter({ calibration, evidence, axes }: Estimate, hint: Hint): Hint {
  if (!evidence || hint.fixed.length > 0) return hint;
  const timeOffset = axes.time.status === 'estimated' ? calibration.timeOffset : hint.timeOffset;
  return { mount: calibration.mount, timeOffset, fixed: [] };
}

/** The earlier estimate rests on more data, so it stands unless the stretch that starts at `from` shows a move. */
export function currentEstimate(earlier: Estimate, later: Estimate, from: number): Estimate {
  const change = calibrationError(later.calibration, earlier.calibration);
  if (showsMove(earlier, { change, stds: stdsOf(later, Infinity) }))
    return { ...later, movedAt: later.movedAt ?? from - later.calibration.timeOffset };
  // What looked like a knock within the stretch was odometry's stumble if the sensor ends where it was.
  const endsInPlace = later.evidence && earlier.evidence && !showsMove(earlier, { change, stds: stdsOf(later, 0) });
  if (later.reasons.includes(LOOSE) || (later.movedAt !== undefined && !endsInPlace)) return later;
  return earlier.evidence === null && later.evidence !== null ? { ...later, movedAt: earlier.movedAt } : earlier;
}
