// Products with the rows of one spline segment, from point `from` up to `to`. `values` has a number for each point.
import { BAND_WIDTH } from '../plane-residuals';
import { ROW_STRIDE } from './spline-row';

/** values = A · step, where the segment's unknowns start at `first`. Half the step at a time stays in registers. */
// prettier-ignore
export function alongControls(rows: Float64Array, from: number, to: number, step: Float64Array, first: number, values: Float64Array): void {
  for (let half = 0; half < BAND_WIDTH; half += 12) {
    const k = first + half, stride = ROW_STRIDE;
    const a = step[k], b = step[k + 1], c = step[k + 2], d = step[k + 3], e = step[k + 4], f = step[k + 5];
    const g = step[k + 6], h = step[k + 7], i = step[k + 8], j = step[k + 9], l = step[k + 10], m = step[k + 11];
    for (let point = from, r = stride * from + half; point < to; point++, r += stride) {
      values[point] = (half === 0 ? 0 : values[point]) +
        (a * rows[r] + b * rows[r + 1] + c * rows[r + 2] + d * rows[r + 3] + e * rows[r + 4] + f * rows[r + 5]) +
        (g * rows[r + 6] + h * rows[r + 7] + i * rows[r + 8] + j * rows[r + 9] + l * rows[r + 10] + m * rows[r + 11]);
    }
  }
}

/** product += Bᵀ · values */
// prettier-ignore
export function addToPlanes(rows: Float64Array, from: number, to: number, values: Float64Array, planeOf: Uint32Array, product: Float64Array): void {
  for (let point = from, stride = ROW_STRIDE, r = stride * from + BAND_WIDTH; point < to; point++, r += stride) {
    const k = 3 * (planeOf[point] | 0), v = values[point];
    product[k] += v * rows[r]; product[k + 1] += v * rows[r + 1]; product[k + 2] += v * rows[r + 2];
  }
}

/** values = B · step */
// prettier-ignore
export function alongPlanes(rows: Float64Array, from: number, to: number, step: Float64Array, planeOf: Uint32Array, values: Float64Array): void {
  for (let point = from, stride = ROW_STRIDE, r = stride * from + BAND_WIDTH; point < to; point++, r += stride) {
    const k = 3 * (planeOf[point] | 0);
    values[point] = step[k] * rows[r] + step[k + 1] * rows[r + 1] + step[k + 2] * rows[r + 2];
  }
}

/** product += Aᵀ · values, where the segment's unknowns start at `first`. Half the sums at a time stay in registers. */
// prettier-ignore
export function addToControls(rows: Float64Array, from: number, to: number, values: Float64Array, first: number, product: Float64Array): void {
  for (let half = 0; half < BAND_WIDTH; half += 12) {
    let a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0, j = 0, l = 0, m = 0;
    for (let point = from, stride = ROW_STRIDE, r = stride * from + half; point < to; point++, r += stride) {
      const v = values[point];
      a += v * rows[r]; b += v * rows[r + 1]; c += v * rows[r + 2]; d += v * rows[r + 3]; e += v * rows[r + 4]; f += v * rows[r + 5];
      g += v * rows[r + 6]; h += v * rows[r + 7]; i += v * rows[r + 8]; j += v * rows[r + 9]; l += v * rows[r + 10]; m += v * rows[r + 11];
    }
    const k = first + half;
    product[k] += a; product[k + 1] += b; product[k + 2] += c; product[k + 3] += d; product[k + 4] += e; product[k + 5] += f;
    product[k + 6] += g; product[k + 7] += h; product[k + 8] += i; product[k + 9] += j; product[k + 10] += l; product[k + 11] += m;
  }
}
