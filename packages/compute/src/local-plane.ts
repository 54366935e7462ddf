import type { Scatter } from '@rigcal/geometry';
import { MAX_THICKNESS, MIN_BREADTH } from './constants';

/** A map point's plane: its unit normal, the plane's offset from the point along it, and λ₀. */
export const LOCAL_PLANE_STRIDE = 5;

/**
 * Settles one map point from its neighbours' offsets, already added to `scatter`, and writes its plane if it has
 * one. The GPU backend calls this too, for the points that f32 cannot decide.
 */
export function settlePlane(scatter: Scatter, planes: Float64Array, at: number): boolean {
  scatter.solve();
  const { variances, normal, mean } = scatter;
  if (variances[0] > MAX_THICKNESS * variances[1] || variances[1] <= MIN_BREADTH * variances[2]) return false;
  for (let k = 0; k < 3; k++) planes[at + k] = normal[k];
  planes[at + 3] = normal[0] * mean[0] + normal[1] * mean[1] + normal[2] * mean[2];
  planes[at + 4] = variances[0];
  return true;
}
