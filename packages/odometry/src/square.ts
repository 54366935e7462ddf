import { SWEEP_UNKNOWNS } from '@rigcal/compute';
import { BandCholesky } from '@rigcal/geometry';

/** The unknowns: a nudge of the pose, then a change of the twist. */
export const N = SWEEP_UNKNOWNS;

/** A symmetric N × N matrix, row-major. */
export type Square = Float64Array;

const NO_BAND = new Float64Array(0);

export function diagonal(values: readonly number[]): Square {
  const square = new Float64Array(N * N);
  values.forEach((value, i) => (square[(N + 1) * i] = value));
  return square;
}

/** s · a + t · b */
export function blend(s: number, a: Square, t: number, b: Square): Square {
  const square = new Float64Array(N * N);
  for (let at = 0; at < N * N; at++) square[at] = s * a[at] + t * b[at];
  return square;
}

export function times(square: Square, vector: ArrayLike<number>): number[] {
  const product = Array<number>(N).fill(0);
  for (let i = 0; i < N; i++) for (let j = 0; j < N; j++) product[i] += square[N * i + j] * vector[j];
  return product;
}

export function addOuter(square: Square, weight: number, vector: ArrayLike<number>, length = N): void {
  for (let i = 0; i < length; i++) {
    const weighted = weight * vector[i];
    for (let j = 0; j < length && weighted !== 0; j++) square[N * i + j] += weighted * vector[j];
  }
}

/** Mᵀ · square · M, where M is the 2 × 2 matrix [a b; c d] with each entry standing for six equal diagonal ones. */
export function blockCongruence(square: Square, a: number, b: number, c: number, d: number): Square {
  const result = new Float64Array(N * N);
  for (let i = 0; i < 6; i++) {
    for (let at = N * i, below = at + 6 * N; at < N * i + 6; at++, below++) {
      const p = square[at], q = square[at + 6], r = square[below], s = square[below + 6]; // prettier-ignore
      result[at] = a * (p * a + q * c) + c * (r * a + s * c);
      result[at + 6] = a * (p * b + q * d) + c * (r * b + s * d);
      result[below] = b * (p * a + q * c) + d * (r * a + s * c);
      result[below + 6] = b * (p * b + q * d) + d * (r * b + s * d);
    }
  }
  return result;
}

/** The 6 × 6 block on the diagonal that starts at `from`. */
export function blockOf(square: Square, from: number): number[] {
  const block = [];
  for (let i = from; i < from + 6; i++) for (let j = from; j < from + 6; j++) block.push(square[N * i + j]);
  return block;
}

const tryFactor = (square: Square, damping: number) =>
  BandCholesky.of({ size: 0, width: 0, extra: N, band: NO_BAND, border: square }, damping);

export const isDefinite = (square: Square): boolean => tryFactor(square, 0) !== undefined;

/** Rounding can cost a matrix its definiteness where its directions differ widely in strength. Damping restores it. */
export function factor(square: Square): BandCholesky {
  for (const damping of [0, 1e-9, 1e-6, 1e-3, 1]) {
    const cholesky = tryFactor(square, damping);
    if (cholesky) return cholesky;
  }
  throw new Error("the odometry's equations are not positive definite");
}

export function inverse(square: Square): Square {
  const cholesky = factor(square);
  const result = new Float64Array(N * N);
  const unit = new Float64Array(N);
  for (let i = 0; i < N; i++) {
    unit.fill(0)[i] = 1;
    result.set(cholesky.solve(unit), N * i);
  }
  return result;
}
