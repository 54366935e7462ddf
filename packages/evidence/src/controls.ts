import { clamp, range, sum } from '@rigcal/geometry';
import type { Matrix } from 'ml-matrix';
import { AXES, perAxis, type Axis, type Scales } from './axes';
import { joinBlocks, stepWithout } from './blocks';
import type { Fit } from './fit';
import type { Evidence } from './schema';
import { CONTROL_MARGIN, CONTROL_STEP, UNINFORMED } from './thresholds';
import { controlMargin } from './uncertainty';

const FOLDS = 3;
export const HELD_OUT_FOLD = 1;

/** The other axes follow as the covariance says they would, so that none can make up for the push. */
function push(covariance: Matrix, axis: number, steps: readonly number[]): number[] {
  return covariance.getColumn(axis).map((value, other) => {
    const most = steps[other] ?? Infinity;
    return clamp((value / covariance.get(axis, axis)) * steps[axis], -most, most);
  });
}

type Control = Evidence['controls'][number];

/** The step to the estimate made without one fold of the blocks, and the blocks on each side. */
export function withoutFold({ information, groupings: [{ blocks }] }: Fit, fold: number) {
  const [heldOut, training] = [true, false].map((held) =>
    range(blocks.length).filter((block) => (block % FOLDS === fold) === held),
  );
  return { heldOut, training, trained: stepWithout(information, joinBlocks(heldOut.map((block) => blocks[block]))) };
}

/** Adds to each control how the fold's held-out blocks score its push. */
async function scoreControls(
  fit: Fit,
  fold: number,
  controls: readonly Control[],
  pushOf: (axis: Axis) => number[],
): Promise<Control[]> {
  const { trained, heldOut } = withoutFold(fit, fold);
  const pushed = controls.flatMap(({ axis }) =>
    [1, -1].map((sign) => pushOf(axis).map((value, i) => trained[i] + sign * value)),
  );
  const [baseline, ...scores] = await fit.score([trained, ...pushed], heldOut);
  const rises = scores.map((blocks) => blocks.map(({ chi2 }, block) => chi2 - baseline[block].chi2));
  const bias = (fit.bias ?? 0) * sum(baseline.map(({ count }) => count));
  return controls.map((control, index) => {
    const [forward, backward] = rises.slice(2 * index);
    // A true rise is the same both ways, so the difference between them shows the part that is chance.
    const scatter = Math.hypot(control.scatter, bias, ...forward.map((rise, block) => (rise - backward[block]) / 2));
    return { ...control, forward: control.forward + sum(forward), backward: control.backward + sum(backward), scatter };
  });
}

/** All that tells about an axis may lie in a few blocks, so a control that is not plain on one fold is tried on all. */
export async function runControls(
  fit: Fit,
  covariance: Matrix,
  limits: Scales,
  fixed: readonly Axis[],
): Promise<Control[]> {
  const limit = perAxis(limits);
  const steps = limit.map((value) => CONTROL_STEP * value);
  const pushOf = (axis: Axis) => push(covariance, AXES.indexOf(axis), steps);
  const blank = AXES.map((axis, index) => ({ axis, step: steps[index], forward: 0, backward: 0, scatter: 0 })).filter(
    ({ axis }, index) => !fixed.includes(axis) && Math.sqrt(covariance.get(index, index)) <= UNINFORMED * limit[index],
  );
  const first = await scoreControls(fit, HELD_OUT_FOLD, blank, pushOf);
  let doubtful = first.filter((control) => controlMargin(control) < 2 * CONTROL_MARGIN);
  for (const fold of range(FOLDS)) {
    if (fold !== HELD_OUT_FOLD && doubtful.length > 0) doubtful = await scoreControls(fit, fold, doubtful, pushOf);
  }
  return first.map((control) => doubtful.find(({ axis }) => axis === control.axis) ?? control);
}
