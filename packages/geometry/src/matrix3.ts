import type { Vec3 } from './vector';

/** Nine numbers, row by row. */
export type Mat3 = readonly number[];

export const ZERO3: Mat3 = [0, 0, 0, 0, 0, 0, 0, 0, 0];
export const IDENTITY3: Mat3 = [1, 0, 0, 0, 1, 0, 0, 0, 1];

/** skew(a) · b = a × b */
export const skew = (a: Vec3): Mat3 => [0, -a[2], a[1], a[2], 0, -a[0], -a[1], a[0], 0];

export const transpose3 = (m: Mat3): Mat3 => [m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]];

export const apply3 = (m: Mat3, v: Vec3): Vec3 => [
  m[0] * v[0] + m[1] * v[1] + m[2] * v[2],
  m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
  m[6] * v[0] + m[7] * v[1] + m[8] * v[2],
];

// prettier-ignore
export const multiply3 = (a: Mat3, b: Mat3): Mat3 => [
  a[0] * b[0] + a[1] * b[3] + a[2] * b[6], a[0] * b[1] + a[1] * b[4] + a[2] * b[7], a[0] * b[2] + a[1] * b[5] + a[2] * b[8],
  a[3] * b[0] + a[4] * b[3] + a[5] * b[6], a[3] * b[1] + a[4] * b[4] + a[5] * b[7], a[3] * b[2] + a[4] * b[5] + a[5] * b[8],
  a[6] * b[0] + a[7] * b[3] + a[8] * b[6], a[6] * b[1] + a[7] * b[4] + a[8] * b[7], a[6] * b[2] + a[7] * b[5] + a[8] * b[8],
];

/** s · a + t · b */
// prettier-ignore
export const combine3 = (s: number, a: Mat3, t: number, b: Mat3): Mat3 => [
  s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2],
  s * a[3] + t * b[3], s * a[4] + t * b[4], s * a[5] + t * b[5],
  s * a[6] + t * b[6], s * a[7] + t * b[7], s * a[8] + t * b[8],
];

export const scale3 = (m: Mat3, s: number): Mat3 => combine3(s, m, 0, m);

/** m + s · skew(a) · b */
// prettier-ignore
export function addCross3(m: Mat3, s: number, a: Vec3, b: Mat3): Mat3 {
  const x = s * a[0], y = s * a[1], z = s * a[2];
  return [
    m[0] + y * b[6] - z * b[3], m[1] + y * b[7] - z * b[4], m[2] + y * b[8] - z * b[5],
    m[3] + z * b[0] - x * b[6], m[4] + z * b[1] - x * b[7], m[5] + z * b[2] - x * b[8],
    m[6] + x * b[3] - y * b[0], m[7] + x * b[4] - y * b[1], m[8] + x * b[5] - y * b[2],
  ];
}
