import { SWEEP_UNKNOWNS } from '@rigcal/compute';

/** The unknowns: a nudge of the pose, then a change of the twist. */
export const N = SWEEP_UNKNOWNS;

/** A symmetric N × N matrix, row-major. A typed array would take longer to allocate than to fill. */
export type Square = number[];

/** Having held fractions, it and its copies are stored as doubles from the start. */
const ZEROS = Array.from({ length: N * N }, () => 0.5).fill(0);

export const zeros = (length = N * N): number[] => ZEROS.slice(0, length);

export function diagonal(values: readonly number[]): Square {
  const square = zeros();
  values.forEach((value, i) => (square[(N + 1) * i] = value));
  return square;
}

/** s · a + t · b */
export function blend(s: number, a: Square, t: number, b: Square): Square {
  const square = zeros();
  for (let at = 0; at < N * N; at++) square[at] = s * a[at] + t * b[at];
  return square;
}

export function times(square: Square, vector: ArrayLike<number>): number[] {
  const product = zeros(N);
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
export function blockCongruence(square: ArrayLike<number>, a: number, b: number, c: number, d: number): Square {
  const result = zeros();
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

/** Gauss-Jordan, with the diagonal multiplied by 1 + damping. Undefined unless that is positive definite. */
function tryInverse(square: Square, damping: number): Square | undefined {
  const m = square.slice();
  for (let i = 0; i < N; i++) m[(N + 1) * i] *= 1 + damping;
  for (let k = 0, row = 0; k < N; k++, row += N) {
    const pivot = m[row + k];
    if (!(pivot > 0)) return undefined;
    m[row + k] = 1;
    for (let j = 0; j < N; j++) m[row + j] /= pivot;
    for (let other = 0; other < N * N; other += N) {
      if (other === row) continue;
      const multiple = m[other + k];
      m[other + k] = 0;
      for (let j = 0; j < N; j++) m[other + j] -= multiple * m[row + j];
    }
  }
  for (let i = 0; i < N; i++) for (let j = 0; j < i; j++) m[N * j + i] = m[N * i + j];
  return m;
}

export const isDefinite = (square: Square): boolean => tryInverse(square, 0) !== undefined;

/** Rounding can cost a matrix its definiteness where its directions differ widely in strength. Damping restores it. */
export function inverse(square: Square): Square {
  for (const damping of [0, 1e-9, 1e-6, 1e-3, 1]) {
    const result = tryInverse(square, damping);
    if (result) return result;
  }
  throw new Error("the odometry's equations are not positive definite");
}

export function inner(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < N; i++) total += a[i] * b[i];
  return total;
}

/** N steps of length one and at right angles to each other, as `metric` measures them. */
export function unitSteps(metric: Square): number[][] {
  const [units, duals]: number[][][] = [[], []];
  for (let axis = 0; axis < N; axis++) {
    const step = zeros(N).fill(1, axis, axis + 1);
    units.forEach((unit, k) => {
      const along = inner(step, duals[k]);
      for (let i = 0; i < axis; i++) step[i] -= along * unit[i];
    });
    const dual = times(metric, step);
    const length = Math.sqrt(inner(step, dual));
    units.push(step.map((part) => part / length));
    duals.push(dual.map((part) => part / length));
  }
  return units;
}
