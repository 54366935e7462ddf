import { add, DEGREE, median, Scatter, ZERO, type Vec3 } from '@rigcal/geometry';
import type { Scan } from '@rigcal/messages';
import { azimuthOf, elevationOf } from '@rigcal/scan-ingest';

/** Rates are averaged over this long, so that vibration does not pass for turning. */
const AVERAGING_SECONDS = 0.2;
/** The least spread of the rate about an axis, in rad/s, that counts as turning about it. */
const LEAST_TURNING = 0.05;

/** How much an IMU's rate varies. A constant rate is left out: it cannot be told from a bias. */
export class Turning {
  private readonly scatter = new Scatter();
  private bin = { since: 0, total: ZERO, count: 0 };

  push(time: number, rate: Vec3): void {
    const { since, total, count } = this.bin;
    if (time - since >= AVERAGING_SECONDS) {
      if (count > 0) this.scatter.add(total[0] / count, total[1] / count, total[2] / count, 1);
      this.bin = { since: time, total: ZERO, count: 0 };
    }
    this.bin.total = add(this.bin.total, rate);
    this.bin.count++;
  }

  /** The std of the rate about its principal axes, largest first. */
  spread(): number[] {
    if (this.scatter.weight === 0) return [0, 0, 0];
    this.scatter.solve();
    return Array.from(this.scatter.variances, (variance) => Math.sqrt(Math.max(0, variance))).reverse();
  }
}

const CELL = { azimuth: 20 * DEGREE, elevation: 10 * DEGREE, fewestReturns: 8 };
/** A passer-by changes a few directions; motion changes the range in a good part of them. */
const MOVED = { range: 0.15, share: 0.25 };

function rangesByDirection({ points, beams }: Scan): Map<number, number> {
  const cells = new Map<number, number[]>();
  for (let i = 0; i < beams.length; i++) {
    const key =
      100 * Math.floor(elevationOf(points, i) / CELL.elevation) + Math.floor(azimuthOf(points, i) / CELL.azimuth);
    const ranges = cells.get(key) ?? [];
    cells.set(key, ranges);
    ranges.push(Math.hypot(points[4 * i], points[4 * i + 1], points[4 * i + 2]));
  }
  return new Map(
    [...cells].flatMap(([key, ranges]) => (ranges.length < CELL.fewestReturns ? [] : [[key, median(ranges)]])),
  );
}

/** Whether a LiDAR's surroundings ever look unlike those of its first scan. */
export class Scenery {
  changed = false;
  private first: Map<number, number> | undefined;

  push(scan: Scan): void {
    if (this.changed) return;
    const ranges = rangesByDirection(scan);
    const first = (this.first ??= ranges);
    const changes = [...ranges]
      .map(([key, range]) => Math.abs(range / (first.get(key) ?? NaN) - 1))
      .filter(Number.isFinite);
    this.changed = changes.filter((change) => change > MOVED.range).length > MOVED.share * changes.length;
  }
}

const ADVICE = {
  sufficient: 'The rig turns about more than one axis, as every mount and clock needs.',
  one_axis:
    "The rig turns about one axis only, so an IMU's position along that axis will be unobservable. Tilt it too.",
  no_turning: "The rig moves but hardly turns, so an IMU's position will be unobservable. Drive figures of eight.",
  moving: 'The rig moves. With no IMU, how it turns shows only in the calibration itself.',
  still: 'The rig stands still: LiDARs that share a view can be aligned, but no clock and no IMU.',
};

interface Motion {
  readonly verdict: keyof typeof ADVICE;
  readonly text: string;
}

export function judgeMotion(imuSpreads: readonly number[][], sceneryChanged: boolean): Motion {
  const axes = Math.max(-1, ...imuSpreads.map((spread) => spread.filter((std) => std > LEAST_TURNING).length));
  const unturned = sceneryChanged ? (axes < 0 ? 'moving' : 'no_turning') : 'still';
  const verdict = axes >= 2 ? 'sufficient' : axes === 1 ? 'one_axis' : unturned;
  return { verdict, text: ADVICE[verdict] };
}
