import { BAND_WIDTH } from '@rigcal/compute';
import type { BorderedBand, Mat3, Vec3 } from '@rigcal/geometry';

/** No triple has more columns than this. */
const MOST_COLUMNS = BAND_WIDTH + 20;
const NO_KNEE: Vec3 = [Infinity, Infinity, Infinity];

/**
 * Sparse residuals in units of their noise, weighted. They come in triples that share their columns. Controls' unknowns
 * come first, six each, then all others.
 */
export class Rows {
  /** Of rows: three times the triples. */
  count = 0;
  /** The robust cost, on the scale of a χ². */
  cost = 0;
  readonly residuals: Float64Array;
  private readonly ends: Uint32Array;
  private readonly columns: Int32Array;
  /** Three for each of `columns`. */
  private readonly values: Float64Array;
  private readonly factors = new Float64Array(3);
  private entries = 0;

  constructor(triples: number) {
    this.residuals = new Float64Array(3 * triples);
    this.ends = new Uint32Array(triples + 1);
    this.columns = new Int32Array(MOST_COLUMNS * triples);
    this.values = new Float64Array(3 * MOST_COLUMNS * triples);
  }

  clear(): void {
    [this.count, this.cost, this.entries] = [0, 0, 0];
  }

  /** Starts a triple under Cauchy's loss, which lets go of residuals beyond their knees, in stds. */
  begin(residuals: Vec3, noises: Vec3, knees = NO_KNEE): void {
    for (let k = 0; k < 3; k++) {
      const relative = residuals[k] / noises[k];
      const bend = relative / knees[k];
      this.cost += robustCost(relative, knees[k]);
      this.factors[k] = 1 / (noises[k] * Math.sqrt(1 + bend * bend));
      this.residuals[this.count++] = residuals[k] * this.factors[k];
    }
    this.ends[this.count / 3] = this.entries;
  }

  /** The three residuals' derivatives by one unknown. Columns must rise within a triple. */
  put(column: number, first: number, second: number, third: number): void {
    const { values, factors } = this;
    const at = 3 * this.entries;
    values[at] = first * factors[0];
    values[at + 1] = second * factors[1];
    values[at + 2] = third * factors[2];
    this.columns[this.entries] = column;
    this.ends[this.count / 3] = ++this.entries;
  }

  putBlock(column: number, block: Mat3): void {
    for (let k = 0; k < 3; k++) this.put(column + k, block[k], block[3 + k], block[6 + k]);
  }

  putDiagonal(column: number, first: number, second = first, third = first): void {
    this.put(column, first, 0, 0);
    this.put(column + 1, 0, second, 0);
    this.put(column + 2, 0, 0, third);
  }

  // prettier-ignore
  addTo({ size, width, extra, band, border }: BorderedBand, gradient: Float64Array): void {
    const { columns, values, ends, residuals } = this;
    for (let triple = 0; 3 * triple < this.count; triple++) {
      const first = ends[triple] | 0, end = ends[triple + 1] | 0;
      for (let a = first; a < end; a++) {
        const i = columns[a], x = values[3 * a], y = values[3 * a + 1], z = values[3 * a + 2];
        const target = i < size ? band : border;
        const line = i < size ? width * (i + 1) - 1 - i : (i - size) * (size + extra);
        for (let b = first; b <= a; b++)
          target[line + columns[b]] += x * values[3 * b] + y * values[3 * b + 1] + z * values[3 * b + 2];
        gradient[i] += x * residuals[3 * triple] + y * residuals[3 * triple + 1] + z * residuals[3 * triple + 2];
      }
    }
  }

  /** How much a step changes each row. */
  // prettier-ignore
  changes(step: Float64Array): Float32Array {
    const { columns, values, ends } = this;
    const changes = new Float32Array(this.count);
    for (let triple = 0; 3 * triple < this.count; triple++) {
      let x = 0, y = 0, z = 0;
      for (let at = ends[triple] | 0; at < ends[triple + 1]; at++) {
        const by = step[columns[at]];
        x += by * values[3 * at]; y += by * values[3 * at + 1]; z += by * values[3 * at + 2];
      }
      changes[3 * triple] = x; changes[3 * triple + 1] = y; changes[3 * triple + 2] = z;
    }
    return changes;
  }
}

export const robustCost = (relative: number, knee: number): number =>
  knee === Infinity ? relative * relative : knee * knee * Math.log1p((relative * relative) / (knee * knee));
