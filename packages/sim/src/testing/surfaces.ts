import { length, minus, turn, undo } from '../math';

/** Below zero inside the solid, zero on it. In metres near a box or an upright round shape, and about so for others. */
export function signedDistance({ shape, centre, half, rotation }, point) {
  const local = turn(undo(rotation), minus(point, centre));
  const beyond = (axis) => Math.abs(local[axis]) - half[axis];
  if (shape === 'box') return Math.max(beyond(0), beyond(1), beyond(2));
  if (shape === 'cylinder')
    return Math.max((Math.hypot(local[0] / half[0], local[1] / half[1]) - 1) * half[0], beyond(2));
  return (length(local.map((value, axis) => value / half[axis])) - 1) * Math.min(...half);
}

export const isOnScene = (solids, point, tolerance) =>
  solids.some((solid) => {
    const distance = signedDistance(solid, point);
    return distance < tolerance && (solid.shape === 'foliage' || distance > -tolerance);
  });
