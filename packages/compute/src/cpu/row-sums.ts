import { ROUGHNESS_PENALTY } from '../constants';
import { packedLength, SWEEP_UNKNOWNS, unpackSums, type MatchSums } from '../sums';

/** Outer products are added four rows at a pass, to spare loads and stores. A row ends with its distance. */
const BATCH = 4;
const STRIDE = SWEEP_UNKNOWNS + 1;
const rows = new Float64Array(BATCH * STRIDE);

/** Adds up matched points under the robust weight. Only one may be in use at a time. */
export class RowSums {
  private readonly packed: Float64Array;
  private waiting = 0;

  constructor(
    private readonly unknowns: number,
    private readonly cutoff: number,
  ) {
    this.packed = new Float64Array(packedLength(unknowns));
  }

  /** Takes a point's derivatives, and the plane as its map matched it. */
  add(derivatives: Float64Array, plane: Float64Array): void {
    const { packed, unknowns, cutoff } = this;
    const totals = packed.length - 5;
    const distance = plane[3];
    const closeness = 1 - (distance * distance) / (cutoff * cutoff);
    packed[totals]++;
    if (closeness <= 0) return;
    const root = closeness / (1 + (ROUGHNESS_PENALTY * plane[4]) / (cutoff * cutoff));
    const at = STRIDE * this.waiting;
    for (let i = 0; i < unknowns; i++) rows[at + i] = root * derivatives[i];
    rows[at + unknowns] = root * distance;
    packed[totals + 1]++;
    packed[totals + 2] += root * root;
    packed[totals + 3] += root * root * distance * distance;
    packed[totals + 4] += closeness * closeness * closeness;
    if (++this.waiting === BATCH) this.addBatch();
  }

  finish(count: number): MatchSums {
    rows.fill(0, STRIDE * this.waiting);
    this.addBatch();
    return unpackSums(this.packed, this.unknowns, count);
  }

  // prettier-ignore
  private addBatch(): void {
    const { packed, unknowns } = this;
    for (let i = 0, at = 0; i <= unknowns; i++) {
      const a = rows[i], b = rows[STRIDE + i], c = rows[2 * STRIDE + i], d = rows[3 * STRIDE + i];
      for (let j = 0, end = i < unknowns ? i + 1 : i; j < end; j++) {
        packed[at++] += a * rows[j] + b * rows[STRIDE + j] + c * rows[2 * STRIDE + j] + d * rows[3 * STRIDE + j];
      }
    }
    this.waiting = 0;
  }
}
