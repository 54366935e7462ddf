import { invert, norm, range, scramble, transform, vec3At, type Pose, type Vec3 } from '@rigcal/geometry';

const COLUMNS = 180;
const ROWS = 90;
const TESTED_RETURNS = 3000;
/** A return conflicts when it is nearer than everything seen around its direction by this much. */
const clearance = (distance: number): number => 0.25 + 0.03 * distance;

function binOf([x, y, z]: Vec3): { row: number; column: number } {
  const row = Math.floor((Math.atan2(z, Math.hypot(x, y)) / Math.PI + 0.5) * ROWS);
  return {
    row: Math.min(row, ROWS - 1),
    column: Math.floor((Math.atan2(y, x) / (2 * Math.PI) + 1) * COLUMNS) % COLUMNS,
  };
}

/** What one sensor sees from one place: its returns, and the empty space its rays crossed to reach them. */
export class FreeSpace {
  private readonly nearest = new Float32Array(ROWS * COLUMNS).fill(Infinity);
  private readonly samples: Vec3[];

  constructor(points: Float32Array) {
    const count = points.length / 4;
    const all = range(count).map((index) => vec3At(points, 4 * index));
    for (const point of all) {
      const { row, column } = binOf(point);
      this.nearest[row * COLUMNS + column] = Math.min(this.nearest[row * COLUMNS + column], norm(point));
    }
    this.samples = all.filter((_, index) => scramble(index) * count < TESTED_RETURNS);
  }

  /** The nearest return around a direction. Rays must have passed both above and below, or a floor could hide between. */
  private horizon(point: Vec3): number | undefined {
    const { row, column } = binOf(point);
    if (row === 0 || row === ROWS - 1) return undefined;
    const [below, level, above] = [row - 1, row, row + 1].map((r) =>
      Math.min(...[COLUMNS - 1, 0, 1].map((c) => this.nearest[r * COLUMNS + ((column + c) % COLUMNS)])),
    );
    return below < Infinity && above < Infinity ? Math.min(below, level, above) : undefined;
  }

  /** Of the other's returns that this sensor could have seen, how many it saw straight through. */
  private test(other: FreeSpace, T_this_other: Pose): { visible: number; conflicts: number } {
    const tally = { visible: 0, conflicts: 0 };
    for (const sample of other.samples) {
      const point = transform(T_this_other, sample);
      const [distance, horizon] = [norm(point), this.horizon(point)];
      if (horizon === undefined || distance > 1.5 * horizon + 1) continue;
      tally.visible++;
      if (distance < horizon - clearance(horizon)) tally.conflicts++;
    }
    return tally;
  }

  /** The share of returns, of either sensor, that hang in the other's empty space. A floor matched to a ceiling has many. */
  conflictWith(other: FreeSpace, T_this_other: Pose): number {
    const [there, back] = [this.test(other, T_this_other), other.test(this, invert(T_this_other))];
    // The constant keeps a few stray returns in a sliver of shared view from counting for much.
    return (there.conflicts + back.conflicts) / (there.visible + back.visible + 100);
  }
}
