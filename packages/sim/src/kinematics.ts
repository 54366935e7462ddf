import { product, times, toRotationVector, undo, vec3, type Pose, type Vec3 } from './math';

/** A frame's pose in the world (z up), by seconds from the start of the recording. */
export type Trajectory = (time: number) => Pose;

export const GRAVITY: Vec3 = [0, 0, -9.81];

/** Short enough that central differences err by under 1e-5 in SI units, long enough that rounding adds less. */
const STEP = 2e-4;

/** In the moving frame. */
export const angularRate = (trajectory: Trajectory, time: number): Vec3 =>
  times(
    toRotationVector(product(undo(trajectory(time - STEP).rotation), trajectory(time + STEP).rotation)),
    0.5 / STEP,
  );

export function secondDerivative(position: (time: number) => Vec3, time: number, step = STEP): Vec3 {
  const [before, now, after] = [position(time - step), position(time), position(time + step)];
  return vec3((axis) => (before[axis] - 2 * now[axis] + after[axis]) / step ** 2);
}
