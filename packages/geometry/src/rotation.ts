import { addCross3, combine3, IDENTITY3, skew, type Mat3 } from './matrix3';
import { cross, dot, norm, scale, tangents, type Vec3 } from './vector';

/** A unit quaternion, xyzw. */
export type Quat = readonly [number, number, number, number];

export const NO_ROTATION: Quat = [0, 0, 0, 1];
export const DEGREE = Math.PI / 180;

export const conjugate = (q: Quat): Quat => [-q[0], -q[1], -q[2], q[3]];

export function normalizeQuat(q: Quat): Quat {
  const inverse = 1 / Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return [q[0] * inverse, q[1] * inverse, q[2] * inverse, q[3] * inverse];
}

export const multiplyQuat = (a: Quat, b: Quat): Quat => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
  a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
  a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
];

// prettier-ignore
export function rotate(q: Quat, v: Vec3): Vec3 {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]), y = 2 * (q[2] * v[0] - q[0] * v[2]), z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [v[0] + q[3] * x + q[1] * z - q[2] * y, v[1] + q[3] * y + q[2] * x - q[0] * z, v[2] + q[3] * z + q[0] * y - q[1] * x];
}

export function expRotation(v: Vec3): Quat {
  const angle = norm(v);
  const s = angle < 1e-8 ? 0.5 : Math.sin(angle / 2) / angle;
  return [v[0] * s, v[1] * s, v[2] * s, Math.cos(angle / 2)];
}

export function logRotation(q: Quat): Vec3 {
  const axis: Vec3 = [q[0], q[1], q[2]];
  const sine = norm(axis);
  const length = sine < 1e-8 ? 2 : (2 * Math.atan2(sine, Math.abs(q[3]))) / sine;
  return scale(axis, q[3] < 0 ? -length : length);
}

/** Log(a · bᵀ): the turn from b to a, about the axes both are expressed in. */
export const rotationError = (a: Quat, b: Quat): Vec3 => logRotation(multiplyQuat(a, conjugate(b)));

/** The shortest turn that takes one unit vector to another. */
export function rotationBetween(from: Vec3, to: Vec3): Quat {
  const w = 1 + dot(from, to);
  return w < 1e-12 ? [...tangents(from)[0], 0] : normalizeQuat([...cross(from, to), w]);
}

// prettier-ignore
export function toMatrix(q: Quat): Mat3 {
  const x = q[0], y = q[1], z = q[2], w = q[3];
  return [
    1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w),
    2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w),
    2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y),
  ];
}

/** R = Rz(yaw) · Ry(pitch) · Rx(roll), as in URDF. */
export const fromRpy = ([roll, pitch, yaw]: Vec3): Quat =>
  multiplyQuat(expRotation([0, 0, yaw]), multiplyQuat(expRotation([0, pitch, 0]), expRotation([roll, 0, 0])));

/** At a pitch of ±90° roll and yaw turn about one axis, and yaw takes all of it. */
export function toRpy(q: Quat): Vec3 {
  const m = toMatrix(q);
  const level = Math.hypot(m[0], m[3]);
  const pitch = Math.atan2(-m[6], level);
  return level < 1e-9 ? [0, pitch, Math.atan2(-m[1], m[4])] : [Math.atan2(m[7], m[8]), pitch, Math.atan2(m[3], m[0])];
}

function skewPolynomial(v: Vec3, linear: number, quadratic: number): Mat3 {
  const k = skew(v);
  return addCross3(combine3(1, IDENTITY3, linear, k), quadratic, v, k);
}

/** Exp(v + δ) ≈ Exp(leftJacobian(v) · δ) · Exp(v) */
export function leftJacobian(v: Vec3): Mat3 {
  const angle = norm(v);
  if (angle < 1e-4) return skewPolynomial(v, 1 / 2, 1 / 6);
  const squared = angle * angle;
  return skewPolynomial(v, (1 - Math.cos(angle)) / squared, (1 - Math.sin(angle) / angle) / squared);
}

export function inverseLeftJacobian(v: Vec3): Mat3 {
  const angle = norm(v);
  return skewPolynomial(v, -1 / 2, angle < 1e-4 ? 1 / 12 : 1 / angle ** 2 - 1 / (2 * angle * Math.tan(angle / 2)));
}
