import type { Ball } from '../compute';
import { bucketsFor, CELL_HASH_Y, CELL_HASH_Z, MAX_VOXEL_WEIGHT, SLOT_HASH } from '../constants';

const { floor, fround, imul, min } = Math;

/** Numbers voxels in order of first appearance. Its storage is kept from one use to the next. */
class VoxelTable {
  size = 0;
  private slots = new Int32Array(0);
  private cells = new Int32Array(0);
  private mask = 0;
  private perMetre = 0;

  reset(points: number, voxel: number): void {
    const slots = bucketsFor(points);
    if (this.slots.length < slots) {
      this.slots = new Int32Array(slots);
      this.cells = new Int32Array(2 * slots);
    }
    this.slots.fill(-1, 0, slots);
    this.mask = slots - 1;
    this.size = 0;
    this.perMetre = fround(1 / voxel);
  }

  /** The product is rounded to f32 so that both backends put a point in the same voxel. */
  numberOf(px: number, py: number, pz: number): number {
    const { slots, cells, mask, perMetre } = this;
    const x = floor(fround(px * perMetre)) | 0;
    const y = floor(fround(py * perMetre)) | 0;
    const z = floor(fround(pz * perMetre)) | 0;
    const hash = imul(x + imul(y, CELL_HASH_Y) + imul(z, CELL_HASH_Z), SLOT_HASH);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const found = slots[slot];
      if (found < 0) {
        cells[3 * this.size] = x;
        cells[3 * this.size + 1] = y;
        cells[3 * this.size + 2] = z;
        return (slots[slot] = this.size++);
      }
      if (cells[3 * found] === x && cells[3 * found + 1] === y && cells[3 * found + 2] === z) return found;
    }
  }
}

export class VoxelFilter {
  private readonly table = new VoxelTable();
  private sums = new Float64Array(0);

  merge(clouds: readonly Float32Array[], voxel: number, within: Ball): Float32Array {
    const count = clouds.reduce((total, points) => total + points.length / 4, 0);
    this.table.reset(count, voxel);
    if (this.sums.length < 4 * count) this.sums = new Float64Array(6 * count);
    for (const points of clouds) this.accumulate(points, within);
    const { sums } = this;
    const merged = new Float32Array(4 * this.table.size);
    for (let at = 0; at < merged.length; at += 4) {
      for (let k = 0; k < 3; k++) merged[at + k] = sums[at + k] / sums[at + 3];
      merged[at + 3] = min(sums[at + 3], MAX_VOXEL_WEIGHT);
    }
    return merged;
  }

  private accumulate(points: Float32Array, { centre: [cx, cy, cz], radius }: Ball): void {
    const { table, sums } = this;
    for (let at = 0; at < points.length; at += 4) {
      const x = points[at], y = points[at + 1], z = points[at + 2], weight = points[at + 3]; // prettier-ignore
      if ((x - cx) * (x - cx) + (y - cy) * (y - cy) + (z - cz) * (z - cz) > radius * radius) continue;
      const known = table.size;
      const to = 4 * table.numberOf(x, y, z);
      if (table.size > known) sums[to] = sums[to + 1] = sums[to + 2] = sums[to + 3] = 0;
      sums[to] += weight * x;
      sums[to + 1] += weight * y;
      sums[to + 2] += weight * z;
      sums[to + 3] += weight;
    }
  }
}
