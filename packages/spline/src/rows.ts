import { BAND_WIDTH } from '@rigcal/compute';
import type { BorderedBand } from '@rigcal/geometry';

/** No row has more derivatives than this. */
const MOST_ENTRIES = BAND_WIDTH + 16;

/** Sparse residuals in units of their noise, weighted. Controls' unknowns come first, six each, then all others. */
export class Rows {
  count = 0;
  /** The robust cost, on the scale of a χ². */
  cost = 0;
  readonly residuals: Float64Array;
  private readonly ends: Uint32Array;
  private readonly columns: Uint32Array;
  private readonly values: Float64Array;
  private entries = 0;
  private factor = 1;

  constructor(capacity: number) {
    this.residuals = new Float64Array(capacity);
    this.ends = new Uint32Array(capacity + 1);
    this.columns = new Uint32Array(MOST_ENTRIES * capacity);
    this.values = new Float64Array(MOST_ENTRIES * capacity);
  }

  /** Starts a row under Cauchy's loss, which lets go of residuals beyond `knee` stds. */
  begin(residual: number, noise: number, knee = Infinity): void {
    const relative = residual / noise;
    this.cost += robustCost(relative, knee);
    this.factor = 1 / (noise * Math.sqrt(1 + (relative / knee) ** 2));
    this.residuals[this.count++] = residual * this.factor;
    this.ends[this.count] = this.entries;
  }

  /** Columns must rise within a row. */
  put(column: number, derivative: number): void {
    this.columns[this.entries] = column;
    this.values[this.entries] = derivative * this.factor;
    this.ends[this.count] = ++this.entries;
  }

  /** One row of each of consecutive 3 × 3 blocks. */
  putBlocks(column: number, blocks: readonly (readonly number[] | undefined)[], row: number): void {
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      if (block) for (let k = 0; k < 3; k++) this.put(column + 3 * index + k, block[3 * row + k]);
    }
  }

  addTo({ size, width, extra, band, border }: BorderedBand, gradient: Float64Array): void {
    const { columns, values, ends, residuals } = this;
    for (let row = 0; row < this.count; row++) {
      const first = ends[row];
      for (let a = first; a < ends[row + 1]; a++) {
        const i = columns[a];
        const value = values[a];
        const target = i < size ? band : border;
        const line = i < size ? width * (i + 1) - 1 - i : (i - size) * (size + extra);
        for (let b = first; b <= a; b++) target[line + columns[b]] += value * values[b];
        gradient[i] += value * residuals[row];
      }
    }
  }

  /** How much a step changes each row. */
  changes(step: Float64Array): Float32Array {
    const { columns, values, ends } = this;
    return new Float32Array(this.count).map((_, row) => {
      let change = 0;
      for (let at = ends[row]; at < ends[row + 1]; at++) change += values[at] * step[columns[at]];
      return change;
    });
  }
}

export const robustCost = (relative: number, knee: number): number =>
  knee === Infinity ? relative ** 2 : knee ** 2 * Math.log1p((relative / knee) ** 2);
