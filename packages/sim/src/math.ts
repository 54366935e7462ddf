export type Vec3 = readonly [number, number, number];
/** xyzw */
export type Quat = readonly [number, number, number, number];

/** `T_a_b` maps points: p_a = T_a_b · p_b. */
export interface Pose {
  readonly translation: Vec3;
  readonly rotation: Quat;
}

// Bound once: inside Jest's sandbox every lookup of a global is slow.
export const { PI, abs, atan2, cos, floor, log, max, min, round, sin, sqrt } = Math;
export const NOTHING = Infinity;
export const DEGREE = PI / 180;
const ZERO: Vec3 = [0, 0, 0];
export const UNTURNED: Quat = [0, 0, 0, 1];

export const vec3 = (component: (axis: number) => number): Vec3 => [component(0), component(1), component(2)];
export const plus = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const times = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const minus = (a: Vec3, b: Vec3): Vec3 => plus(a, times(b, -1));
export const length = (a: Vec3): number => sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);

export const product = (a: Quat, b: Quat): Quat => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
  a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
  a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
];

export const undo = (q: Quat): Quat => [-q[0], -q[1], -q[2], q[3]];

export function turn(q: Quat, v: Vec3): Vec3 {
  const turned = product(product(q, [v[0], v[1], v[2], 0]), undo(q));
  return [turned[0], turned[1], turned[2]];
}

/** The three axes of the turned frame: the columns of its rotation matrix. */
export const axesOf = (q: Quat): readonly Vec3[] => [turn(q, [1, 0, 0]), turn(q, [0, 1, 0]), turn(q, [0, 0, 1])];

export function fromRotationVector(v: Vec3): Quat {
  const angle = length(v);
  return angle === 0 ? UNTURNED : [...times(v, sin(angle / 2) / angle), cos(angle / 2)];
}

export function toRotationVector(q: Quat): Vec3 {
  const axis = times([q[0], q[1], q[2]], q[3] < 0 ? -1 : 1);
  const sine = length(axis);
  return sine === 0 ? ZERO : times(axis, (2 * atan2(sine, abs(q[3]))) / sine);
}

/** Rz(yaw) · Ry(pitch) · Rx(roll), as in URDF. */
export const fromRpy = (roll: number, pitch: number, yaw: number): Quat =>
  product(
    [0, 0, sin(yaw / 2), cos(yaw / 2)],
    product([0, sin(pitch / 2), 0, cos(pitch / 2)], [sin(roll / 2), 0, 0, cos(roll / 2)]),
  );

/** A pose as people write one: metres, and roll, pitch and yaw in degrees. */
export const placed = (translation: Vec3, degrees: Vec3 = ZERO): Pose => ({
  translation,
  rotation: fromRpy(...times(degrees, DEGREE)),
});

export const carry = (pose: Pose, point: Vec3): Vec3 => plus(turn(pose.rotation, point), pose.translation);

export const chain = (a_b: Pose, b_c: Pose): Pose => ({
  translation: carry(a_b, b_c.translation),
  rotation: product(a_b.rotation, b_c.rotation),
});

/** T_a_b from T_world_a and T_world_b. */
export const between = (a: Pose, b: Pose): Pose => ({
  translation: turn(undo(a.rotation), minus(b.translation, a.translation)),
  rotation: product(undo(a.rotation), b.rotation),
});
