const { max, min, sqrt } = Math;

/**
 * The lower half of a symmetric matrix whose first `size` unknowns each touch only their `width` − 1 neighbours
 * either way, and whose last `extra` touch everything.
 */
export interface BorderedBand {
  readonly size: number;
  readonly width: number;
  readonly extra: number;
  /** Element (i, j), for i − width < j ≤ i, is at width · (i + 1) − 1 − (i − j). */
  readonly band: Float64Array;
  /** Element (size + k, j) is at k · (size + extra) + j, for j ≤ size + k. */
  readonly border: Float64Array;
}

export const borderedBand = (size: number, width: number, extra: number): BorderedBand => ({
  size,
  width,
  extra,
  band: new Float64Array(size * width),
  border: new Float64Array(extra * (size + extra)),
});

// prettier-ignore
function dotRuns(a: Float64Array, from: number, b: Float64Array, to: number, length: number): number {
  let w = 0, x = 0, y = 0, z = 0, i = from, j = to;
  for (const end = from + length - 3; i < end; i += 4, j += 4) {
    w += a[i] * b[j]; x += a[i + 1] * b[j + 1]; y += a[i + 2] * b[j + 2]; z += a[i + 3] * b[j + 3];
  }
  for (const end = from + length; i < end; i++, j++) w += a[i] * b[j];
  return w + x + (y + z);
}

/** L · Lᵀ of a bordered band, which has the same shape. It costs time in proportion to the band's length. */
export class BandCholesky {
  private constructor(private readonly factor: BorderedBand) {}

  /** Of the matrix with its diagonal multiplied by 1 + damping; undefined if that is not positive definite. */
  static of(matrix: BorderedBand, damping = 0): BandCholesky | undefined {
    const cholesky = new BandCholesky({ ...matrix, band: matrix.band.slice(), border: matrix.border.slice() });
    return cholesky.factorBand(damping) && cholesky.factorBorder(damping) ? cholesky : undefined;
  }

  private factorBand(damping: number): boolean {
    const { size, width, band } = this.factor;
    for (let i = 0; i < size; i++) {
      const first = max(0, i - width + 1);
      const row = width * (i + 1) - 1 - i;
      for (let j = first; j < i; j++) {
        const other = width * (j + 1) - 1 - j;
        band[row + j] = (band[row + j] - dotRuns(band, row + first, band, other + first, j - first)) / band[other + j];
      }
      const pivot = band[row + i] * (1 + damping) - dotRuns(band, row + first, band, row + first, i - first);
      if (!(pivot > 0)) return false;
      band[row + i] = sqrt(pivot);
    }
    return true;
  }

  private factorBorder(damping: number): boolean {
    const { size, extra, border } = this.factor;
    for (let k = 0; k < extra; k++) {
      const row = k * (size + extra);
      this.forward(border, row, k);
      const pivot = border[row + size + k] * (1 + damping) - dotRuns(border, row, border, row, size + k);
      if (!(pivot > 0)) return false;
      border[row + size + k] = sqrt(pivot);
    }
    return true;
  }

  /** Solves in place by the band's rows of L, and the first `borderRows` of its border. */
  private forward(values: Float64Array, at: number, borderRows: number): void {
    const { size, width, extra, band, border } = this.factor;
    // Leading zeros stay zeros, and an unknown that belongs to a late stretch of time has many.
    let first = 0;
    while (first < size && values[at + first] === 0) first++;
    for (let i = first; i < size; i++) {
      const reach = min(i, width - 1);
      const diagonal = width * (i + 1) - 1;
      values[at + i] =
        (values[at + i] - dotRuns(band, diagonal - reach, values, at + i - reach, reach)) / band[diagonal];
    }
    for (let k = 0; k < borderRows; k++) {
      const row = k * (size + extra);
      values[at + size + k] =
        (values[at + size + k] - dotRuns(border, row + first, values, at + first, size + k - first)) /
        border[row + size + k];
    }
  }

  solve(right: Float64Array): Float64Array {
    const { size, width, extra, band, border } = this.factor;
    const x = new Float64Array(size + extra);
    x.set(right);
    this.forward(x, 0, extra);
    for (let k = extra - 1; k >= 0; k--) {
      const row = k * (size + extra);
      const value = (x[size + k] /= border[row + size + k]);
      for (let j = 0; j < size + k; j++) x[j] -= value * border[row + j];
    }
    for (let i = size - 1; i >= 0; i--) {
      const row = width * (i + 1) - 1 - i;
      const value = (x[i] /= band[row + i]);
      for (let j = max(0, i - width + 1); j < i; j++) x[j] -= value * band[row + j];
    }
    return x;
  }
}

/** A symmetric band, stored as in BorderedBand, times a vector. */
export function multiplyBand(band: Float64Array, width: number, x: Float64Array): Float64Array {
  const product = new Float64Array(x.length);
  for (let i = 0; i < x.length; i++) {
    const row = width * (i + 1) - 1 - i;
    let total = band[row + i] * x[i];
    for (let j = max(0, i - width + 1); j < i; j++) {
      total += band[row + j] * x[j];
      product[j] += band[row + j] * x[i];
    }
    product[i] += total;
  }
  return product;
}
