import { groupByKey } from '@rigcal/estimation';

const { floor, imul } = Math;

/** Keys repeat every 1024 cells. Two far cells that share one are not planar together, and only lose their patch. */
const keyOf = (x: number, y: number, z: number): number => (x & 1023) | ((y & 1023) << 10) | ((z & 1023) << 20);

/** Numbers keys in order of appearance. A Map would be most of the cost of finding planes. */
class Numbering {
  count = 0;
  private keys = new Int32Array(1024).fill(-1);
  private numbers = new Int32Array(1024);

  private slotOf(key: number): number {
    const mask = this.keys.length - 1;
    let slot = (imul(key, 0x9e3779b1) >>> 10) & mask;
    while (this.keys[slot] !== key && this.keys[slot] >= 0) slot = (slot + 1) & mask;
    return slot;
  }

  find(key: number): number {
    const slot = this.slotOf(key);
    return this.keys[slot] < 0 ? -1 : this.numbers[slot];
  }

  add(key: number): number {
    const found = this.find(key);
    if (found >= 0) return found;
    if (4 * this.count > this.keys.length) this.grow();
    this.put(key, this.count);
    return this.count++;
  }

  private put(key: number, number: number): void {
    const slot = this.slotOf(key);
    this.keys[slot] = key;
    this.numbers[slot] = number;
  }

  private grow(): void {
    const { keys, numbers } = this;
    this.keys = new Int32Array(4 * keys.length).fill(-1);
    this.numbers = new Int32Array(this.keys.length);
    for (let slot = 0; slot < keys.length; slot++) if (keys[slot] >= 0) this.put(keys[slot], numbers[slot]);
  }
}

/** The points of a cloud that are not yet taken, sorted into cubic cells. */
export class Cells {
  private readonly numbering = new Numbering();
  private readonly order: Uint32Array;
  private readonly starts: Uint32Array;

  /** A point is taken if its entry in `owners` is not negative. */
  constructor(
    points: Float32Array,
    readonly size: number,
    owners: Int32Array = new Int32Array(points.length / 4).fill(-1),
  ) {
    const cells = new Int32Array(owners.length);
    for (let index = 0, at = 0; index < cells.length; index++, at += 4) {
      cells[index] =
        owners[index] >= 0
          ? -1
          : this.numbering.add(
              keyOf(floor(points[at] / size), floor(points[at + 1] / size), floor(points[at + 2] / size)),
            );
    }
    ({ order: this.order, starts: this.starts } = groupByKey(cells, this.numbering.count));
  }

  private members(cell: number): Uint32Array {
    return this.order.subarray(this.starts[cell], this.starts[cell + 1]);
  }

  /** The members of each cell that has at least so many, fullest first. */
  filled(least: number): Uint32Array[] {
    const filled = [];
    for (let cell = 0; cell < this.numbering.count; cell++)
      if (this.starts[cell + 1] - this.starts[cell] >= least) filled.push(this.members(cell));
    return filled.sort((a, b) => b.length - a.length);
  }

  /** The members of each cell that comes within `reach` of a place along every axis. */
  around(place: Float64Array, reach: number): Uint32Array[] {
    const edge = (axis: number, side: number) => floor((place[axis] + side * reach) / this.size);
    const found = [];
    for (let x = edge(0, -1); x <= edge(0, 1); x++) {
      for (let y = edge(1, -1); y <= edge(1, 1); y++) {
        for (let z = edge(2, -1); z <= edge(2, 1); z++) {
          const cell = this.numbering.find(keyOf(x, y, z));
          if (cell >= 0) found.push(this.members(cell));
        }
      }
    }
    return found;
  }
}
