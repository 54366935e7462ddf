import {
  conjugate,
  expRotation,
  multiplyQuat,
  NO_ROTATION,
  normalizeQuat,
  rotate,
  rotationError,
  type Quat,
} from './rotation';
import { add, addScaled, scale, subtract, vec3At, ZERO, type Vec3 } from './vector';

/** `T_a_b` maps points: p_a = rotation · p_b + translation. */
export interface Pose {
  readonly translation: Vec3;
  readonly rotation: Quat;
}

export const IDENTITY: Pose = { translation: ZERO, rotation: NO_ROTATION };

export const transform = (T: Pose, point: Vec3): Vec3 => add(rotate(T.rotation, point), T.translation);

export const compose = (T_a_b: Pose, T_b_c: Pose): Pose => ({
  translation: transform(T_a_b, T_b_c.translation),
  rotation: normalizeQuat(multiplyQuat(T_a_b.rotation, T_b_c.rotation)),
});

export function invert(T: Pose): Pose {
  const rotation = conjugate(T.rotation);
  return { translation: scale(rotate(rotation, T.translation), -1), rotation };
}

/** Moves `T_a_b` by six numbers: a shift along a's axes, then a turn about them that leaves b's origin in place. */
export const nudge = (T: Pose, step: ArrayLike<number>, at = 0): Pose => ({
  translation: add(T.translation, vec3At(step, at)),
  rotation: normalizeQuat(multiplyQuat(expRotation(vec3At(step, at + 3)), T.rotation)),
});

/** The step for which nudge(from, step) = to. */
export const poseError = (to: Pose, from: Pose): number[] => [
  ...subtract(to.translation, from.translation),
  ...rotationError(to.rotation, from.rotation),
];

export const interpolate = (from: Pose, to: Pose, fraction: number): Pose => ({
  translation: addScaled(from.translation, subtract(to.translation, from.translation), fraction),
  rotation: multiplyQuat(expRotation(scale(rotationError(to.rotation, from.rotation), fraction)), from.rotation),
});
