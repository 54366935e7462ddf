import { AXES, type Block } from '@rigcal/evidence';
import { Matrix } from 'ml-matrix';
import { calibrationError, hinted, type Calibration, type Hint } from './calibration';

/**
 * How far a calibration may stray. The mount's and the offset's are so wide that they only hold what
 * the data cannot see. Quartz clocks keep within about 100 parts in a million.
 */
const SPREAD = [1, 1, 1, 1, 1, 1, 0.3, 1e-4];
const FIXED_SPREAD = 1e-7;

export interface Anchor {
  readonly start: Calibration;
  readonly hint: Hint;
}

/**
 * The prior on each unknown: how far it has strayed, and its standard deviation. A fixed axis is tied to the hint. So,
 * loosely, is the translation, since along a direction that the data cannot see the start is only noise.
 */
export function anchorTerms(calibration: Calibration, { start, hint }: Anchor): { strayed: number; spread: number }[] {
  const fromHint = calibrationError(calibration, hinted(hint));
  return calibrationError(calibration, start).map((strayed, index) =>
    hint.fixed.includes(AXES[index])
      ? { strayed: fromHint[index], spread: FIXED_SPREAD }
      : { strayed: index < 3 ? fromHint[index] : strayed, spread: SPREAD[index] },
  );
}

/** The data's normal equations with the priors added. */
export function anchored({ information, gradient }: Block, calibration: Calibration, anchor: Anchor): Block {
  const terms = anchorTerms(calibration, anchor);
  return {
    information: Matrix.diag(terms.map(({ spread }) => 1 / spread ** 2)).add(information),
    gradient: terms.map(({ strayed, spread }, i) => gradient[i] + strayed / spread ** 2),
  };
}
