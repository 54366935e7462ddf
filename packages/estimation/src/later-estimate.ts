import { AXES, perAxis } from '@rigcal/evidence';
import { calibrationError, type Hint } from './calibration';
import type { Estimate } from './estimate';

/** A later stretch is short and may run along plain odometry, so a difference must exceed this as well as its stds. */
const LEAST_MOVE = perAxis({ translation: 0.01, rotation: 0.002, time: 0.003 });
const MOVE_STDS = 4;

function hasMoved(earlier: Estimate, later: Estimate): boolean {
  const gap = calibrationError(later.calibration, earlier.calibration);
  return LEAST_MOVE.some((least, index) => {
    const [before, after] = [earlier, later].map(({ axes }) => axes[AXES[index]].std);
    return before !== null && after !== null && Math.abs(gap[index]) > least + MOVE_STDS * Math.hypot(before, after);
  });
}

/** What to suppose of a sensor in a later stretch: that it has stayed where it was. The user's fixed axes come first. */
export function hintAfter({ calibration, evidence, axes }: Estimate, hint: Hint): Hint {
  if (!evidence || hint.fixed.length > 0) return hint;
  const timeOffset = axes.time.status === 'estimated' ? calibration.timeOffset : hint.timeOffset;
  return { mount: calibration.mount, timeOffset, fixed: [] };
}

/** The earlier estimate rests on more data, so it stands unless the stretch that starts at `from` shows a move. */
export function currentEstimate(earlier: Estimate, later: Estimate, from: number): Estimate {
  if (hasMoved(earlier, later)) return { ...later, movedAt: later.movedAt ?? from - later.calibration.timeOffset };
  if (later.movedAt !== undefined) return later;
  return earlier.evidence === null && later.evidence !== null ? { ...later, movedAt: earlier.movedAt } : earlier;
}
