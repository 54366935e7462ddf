import { bucketsFor, CELL_HASH_Y, CELL_HASH_Z } from '../constants';

const { abs, floor, imul } = Math;

/** Points sorted into hashed cubic cells, for searches that reach no farther than one cell. */
export class Grid {
  private readonly starts: Int32Array;
  private readonly sorted: Float32Array;
  private readonly indices: Int32Array;
  private readonly mask: number;
  private readonly perMetre: number;

  constructor(
    points: Float32Array,
    private readonly cell: number,
  ) {
    const count = points.length / 4;
    const mask = (this.mask = bucketsFor(count) - 1);
    const starts = (this.starts = new Int32Array(mask + 2));
    const sorted = (this.sorted = new Float32Array(3 * count));
    const indices = (this.indices = new Int32Array(count));
    const buckets = new Int32Array(count);
    const perMetre = (this.perMetre = 1 / cell);
    for (let i = 0; i < count; i++) {
      const x = floor(points[4 * i] * perMetre) | 0;
      const y = floor(points[4 * i + 1] * perMetre) | 0;
      const z = floor(points[4 * i + 2] * perMetre) | 0;
      starts[(buckets[i] = (x + imul(y, CELL_HASH_Y) + imul(z, CELL_HASH_Z)) & mask)]++;
    }
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
    for (let i = count - 1; i >= 0; i--) {
      const to = --starts[buckets[i]];
      indices[to] = i;
      for (let k = 0; k < 3; k++) sorted[3 * to + k] = points[4 * i + k];
    }
  }

  /**
   * Fills `found` with the indices of the points nearest the query and closer than `reach`, nearest first and the
   * lowest of equals first, and `distances` with their squared distances. Returns how many there are.
   */
  // prettier-ignore
  search(query: Float64Array, reach: number, found: Int32Array, distances: Float64Array): number {
    const { starts, sorted, indices, mask, cell, perMetre } = this;
    const x = query[0], y = query[1], z = query[2], wanted = found.length;
    const cx = floor(x * perMetre) | 0, cy = floor(y * perMetre) | 0, cz = floor(z * perMetre) | 0;
    const fx = x - cx * cell, fy = y - cy * cell, fz = z - cz * cell, half = cell / 2;
    const nearX = half - abs(fx - half), nearY = half - abs(fy - half), nearZ = half - abs(fz - half);
    // Arithmetic, as no branch on a side could be predicted.
    const sideX = 2 * +(fx > half) - 1, sideY = imul(2 * +(fy > half) - 1, CELL_HASH_Y), sideZ = imul(2 * +(fz > half) - 1, CELL_HASH_Z);
    const home = (cx + imul(cy, CELL_HASH_Y) + imul(cz, CELL_HASH_Z)) | 0;
    let count = 0, bound = reach * reach;
    // Along each axis the query's own cell comes first and then the nearer one, so the bound soon rules the rest out.
    for (let k = 0; k < 3; k++) {
      const gapZ = k === 0 ? 0 : k === 1 ? nearZ : cell - nearZ;
      if (gapZ * gapZ > bound) break;
      const layer = (k === 0 ? home : k === 1 ? home + sideZ : home - sideZ) | 0;
      for (let j = 0; j < 3; j++) {
        const gapY = j === 0 ? 0 : j === 1 ? nearY : cell - nearY;
        const gapYZ = gapY * gapY + gapZ * gapZ;
        if (gapYZ > bound) break;
        const row = (j === 0 ? layer : j === 1 ? layer + sideY : layer - sideY) | 0;
        for (let i = 0; i < 3; i++) {
          const gapX = i === 0 ? 0 : i === 1 ? nearX : cell - nearX;
          if (gapX * gapX + gapYZ > bound) break;
          const bucket = (i === 0 ? row : i === 1 ? row + sideX : row - sideX) & mask;
          for (let at = starts[bucket], end = starts[bucket + 1]; at < end; at++) {
            const dx = sorted[3 * at] - x, dy = sorted[3 * at + 1] - y, dz = sorted[3 * at + 2] - z;
            const distance = dx * dx + dy * dy + dz * dz;
            if (distance > bound) continue;
            const index = indices[at];
            if (distance === bound && (count < wanted || index > found[count - 1])) continue;
            let to = count < wanted ? count++ : wanted - 1;
            for (; to > 0 && (distances[to - 1] > distance || (distances[to - 1] === distance && found[to - 1] > index)); to--) {
              distances[to] = distances[to - 1];
              found[to] = found[to - 1];
            }
            distances[to] = distance;
            found[to] = index;
            if (count === wanted) bound = distances[wanted - 1];
          }
        }
      }
    }
    return count;
  }
}
