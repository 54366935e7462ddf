import { thinReturns } from '@rigcal/estimation';
import { invert, toMatrix, type Pose } from '@rigcal/geometry';

const { atan2, floor, min, sqrt, PI } = Math;

const COLUMNS = 180;
const ROWS = 90;
const TESTED_RETURNS = 1500;
/** A return conflicts when it is nearer than everything seen around its direction by this much. */
const clearance = (distance: number): number => 0.25 + 0.03 * distance;
/** Keeps a few stray returns in a sliver of shared view from counting for much. */
const PRESUMED_CLEAR = 50;

function binOf(x: number, y: number, z: number): number {
  const row = min(floor((atan2(z, sqrt(x * x + y * y)) / PI + 0.5) * ROWS), ROWS - 1);
  return row * COLUMNS + (floor((atan2(y, x) / (2 * PI) + 1) * COLUMNS) % COLUMNS);
}

/** The nearest return around each direction. Rays must have passed both above and below, or a floor could hide between. */
function horizonOf(points: Float32Array): Float32Array {
  const nearest = new Float32Array(ROWS * COLUMNS).fill(Infinity);
  for (let at = 0; at < points.length; at += 4) {
    const bin = binOf(points[at], points[at + 1], points[at + 2]);
    nearest[bin] = min(nearest[bin], sqrt(points[at] ** 2 + points[at + 1] ** 2 + points[at + 2] ** 2));
  }
  const beside = (bin: number, by: number) => nearest[bin - (bin % COLUMNS) + ((bin + by) % COLUMNS)];
  const across = nearest.map((distance, bin) => min(distance, beside(bin, 1), beside(bin, COLUMNS - 1)));
  return across.map((level, bin) => {
    const [below, above] = [across[bin - COLUMNS], across[bin + COLUMNS]];
    return below < Infinity && above < Infinity ? min(below, level, above) : NaN;
  });
}

/** What one sensor sees from one place: its returns, and the empty space its rays crossed to reach them. */
export class FreeSpace {
  private readonly horizon: Float32Array;
  private readonly samples: Float32Array;

  constructor(points: Float32Array) {
    this.horizon = horizonOf(points);
    this.samples = thinReturns({ points, beams: new Uint16Array(points.length / 4) }, TESTED_RETURNS).points;
  }

  /** Of the other's returns that this sensor could have seen, how many it saw straight through. */
  private test({ samples }: FreeSpace, { rotation, translation }: Pose): { visible: number; conflicts: number } {
    const m = toMatrix(rotation);
    const tally = { visible: 0, conflicts: 0 };
    for (let at = 0; at < samples.length; at += 4) {
      const moved = (k: number) =>
        m[3 * k] * samples[at] + m[3 * k + 1] * samples[at + 1] + m[3 * k + 2] * samples[at + 2] + translation[k];
      const x = moved(0), y = moved(1), z = moved(2); // prettier-ignore
      const distance = sqrt(x * x + y * y + z * z);
      const horizon = this.horizon[binOf(x, y, z)];
      if (distance <= 1.5 * horizon + 1) tally.visible++;
      if (distance < horizon - clearance(horizon)) tally.conflicts++;
    }
    return tally;
  }

  /** The share of returns, of either sensor, that hang in the other's empty space. A floor matched to a ceiling has many. */
  conflictWith(other: FreeSpace, T_this_other: Pose): number {
    const [there, back] = [this.test(other, T_this_other), other.test(this, invert(T_this_other))];
    return (there.conflicts + back.conflicts) / (there.visible + back.visible + PRESUMED_CLEAR);
  }
}
