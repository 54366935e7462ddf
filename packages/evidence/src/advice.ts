import { DEGREE } from '@rigcal/geometry';
import { AXES, perAxis, type Axis } from './axes';
import type { Evidence } from './schema';
import { UNINFORMED } from './thresholds';

const OTHER_AXES = { x: 'y or z', y: 'x or z', z: 'x or y' };
const TURNS_ABOUT = { roll: 'x', pitch: 'y', yaw: 'z' } as const;

/** What to record so that an axis can be estimated. Axes are the reference frame's. */
export function remedy(axis: Axis, method: Evidence['method']): string {
  const byMotion = method === 'spline' || method === 'motion';
  if (axis === 'time') return 'turn the rig back and forth, so that its speed changes';
  if (axis === 'x' || axis === 'y' || axis === 'z') {
    return byMotion
      ? `rock the rig about its ${OTHER_AXES[axis]} axis`
      : `let both LiDARs see a surface that faces along ${axis}, or turn the rig`;
  }
  const across = OTHER_AXES[TURNS_ABOUT[axis]];
  return byMotion
    ? `turn the rig about its ${across} axis, or speed up and brake along it`
    : `let both LiDARs see distant surfaces that face along ${across}`;
}

function readable(axis: Axis, value: number): string {
  if (axis === 'time') return `${(value * 1e3).toFixed(1)} ms`;
  return axis in TURNS_ABOUT ? `${(value / DEGREE).toFixed(2)}°` : `${(value * 1e3).toFixed(0)} mm`;
}

export function explainUnobservable(
  index: number,
  std: number,
  unseen: readonly number[][],
  { method, limits }: Evidence,
): string {
  const axis = AXES[index];
  const limit = perAxis(limits)[index];
  const advice = remedy(axis, method);
  if (std <= UNINFORMED * limit)
    return `${axis} is known only to ±${readable(axis, std)}, beyond the limit of ${readable(axis, limit)}: ${advice}.`;
  const guessed = unseen.some((direction) => Math.abs(direction[index]) > 0.2);
  return `${axis} is unobservable${guessed ? ", and keeps the guess's value, or zero" : ''}: ${advice}.`;
}

export const UNSEEN =
  'It sees too little of what the other LiDARs see. Turn the rig through a full circle while recording.';
export const LOOSE =
  'Its mount or its clock did not hold still to the end of the recording. Fasten it and record again.';
