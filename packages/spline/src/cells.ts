import { groupByKey } from '@rigcal/estimation';

const { floor } = Math;

/** Some of a cloud's points, sorted into cubic cells. */
export class Cells {
  private readonly numbers = new Map<number, number>();
  private readonly order: Uint32Array;
  private readonly starts: Uint32Array;

  constructor(
    points: Float32Array,
    readonly size: number,
    includes: (index: number) => boolean = () => true,
  ) {
    const cells = new Int32Array(points.length / 4).fill(-1);
    for (let index = 0; index < cells.length; index++) {
      if (!includes(index)) continue;
      const key = this.keyOf(points[4 * index], points[4 * index + 1], points[4 * index + 2]);
      cells[index] = this.numbers.get(key) ?? this.numbers.size;
      if (cells[index] === this.numbers.size) this.numbers.set(key, cells[index]);
    }
    ({ order: this.order, starts: this.starts } = groupByKey(cells, this.numbers.size));
  }

  /** Keys repeat every 1024 cells. Two far cells that share one are not planar together, and only lose their patch. */
  private keyOf(x: number, y: number, z: number): number {
    const { size } = this;
    return (floor(x / size) & 1023) | ((floor(y / size) & 1023) << 10) | ((floor(z / size) & 1023) << 20);
  }

  private members(cell: number): Uint32Array {
    return this.order.subarray(this.starts[cell], this.starts[cell + 1]);
  }

  /** The members of each cell that has at least so many, fullest first. */
  filled(least: number): Uint32Array[] {
    return [...this.numbers.values()]
      .map((cell) => this.members(cell))
      .filter(({ length }) => length >= least)
      .sort((a, b) => b.length - a.length);
  }

  /** The members of each cell that comes within `reach` of a place along every axis. */
  around([x, y, z]: ArrayLike<number> & Iterable<number>, reach: number): Uint32Array[] {
    const keys = new Set<number>();
    for (const dx of [-reach, 0, reach])
      for (const dy of [-reach, 0, reach])
        for (const dz of [-reach, 0, reach]) keys.add(this.keyOf(x + dx, y + dy, z + dz));
    return [...keys].flatMap((key) => this.numbers.get(key) ?? []).map((cell) => this.members(cell));
  }
}
