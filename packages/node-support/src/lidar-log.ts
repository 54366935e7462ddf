import { isBlind, sampleSurfaces, thinReturns, trackThrough, type LidarData, type Returns } from '@rigcal/estimation';
import { interpolate, range, sum } from '@rigcal/geometry';
import { fromPoseMessage, secondsBetween, toNanoseconds, type Odometry, type Path, type Scan } from '@rigcal/messages';
import { sinceLastLeap } from './clock-jump';

/** More returns than this add time and no accuracy. */
const RETURNS_PER_SCAN = 3000;
const BYTES_PER_RETURN = 18;

/** Both calibration nodes sample a scan alike, so in one process they share the work and the memory. */
const samples = new WeakMap<Scan, Returns>();

export function sampleScan(scan: Scan, seed: number): Returns {
  const sampled = samples.get(scan) ?? sampleSurfaces(scan, RETURNS_PER_SCAN, seed);
  samples.set(scan, sampled);
  return sampled;
}

export const scansWithin = (budgetBytes: number): number =>
  Math.floor(budgetBytes / (RETURNS_PER_SCAN * BYTES_PER_RETURN));

function retime(points: Float32Array, start: number, pace: number): void {
  for (let at = 3; at < points.length; at += 4) points[at] = start + pace * points[at];
}

/** What is kept of one LiDAR's three topics, each of which has one message for each scan. */
export class LidarLog {
  private scans: { readonly stamp: bigint; readonly returns: Returns; readonly blind: boolean }[] = [];
  private readonly sweeps: Path[] = [];
  private readonly stds: number[][] = [];
  private perScan = RETURNS_PER_SCAN;
  private kept = 0;

  constructor(private readonly budgetBytes: number) {}

  addScan(scan: Scan): void {
    this.addSampled(scan.stamp, sampleScan(scan, this.scans.length));
  }

  addSampled(stamp: bigint, sampled: Returns): void {
    const returns = this.perScan < RETURNS_PER_SCAN ? thinReturns(sampled, this.perScan) : sampled;
    this.scans.push({ stamp, returns, blind: isBlind(sampled.points) });
    this.kept += returns.beams.length;
    if (this.kept * BYTES_PER_RETURN <= this.budgetBytes) return;
    this.perScan = Math.ceil(this.perScan / 2);
    this.scans = this.scans.map((kept) => ({ ...kept, returns: thinReturns(kept.returns, this.perScan) }));
    this.kept = sum(this.scans.map((kept) => kept.returns.beams.length));
  }

  addSweep(sweep: Path): void {
    this.sweeps.push(sweep);
  }

  addOdometry({ pose }: Pick<Odometry, 'pose'>): void {
    this.stds.push(range(6).map((axis) => Math.sqrt(pose.covariance[7 * axis])));
  }

  /** The scans that all three topics have delivered. */
  get count(): number {
    return Math.min(this.scans.length, this.sweeps.length, this.stds.length);
  }

  /** The instant its times are counted from. */
  get origin(): bigint {
    return this.scans[this.scans.length - 1].stamp;
  }

  data(): LidarData {
    const since = sinceLastLeap(this.scans);
    const middles = this.sweeps.slice(since).map(({ poses }) => {
      const [first, last] = [poses[0], poses[poses.length - 1]];
      const [from, to] = [first, last].map(({ header }) => secondsBetween(this.origin, toNanoseconds(header.stamp)));
      return { time: (from + to) / 2, pose: interpolate(fromPoseMessage(first.pose), fromPoseMessage(last.pose), 0.5) };
    });
    const all = middles.map((middle, index) => ({ ...middle, stds: this.stds[since + index] }));
    // Odometry only guesses the poses of blind sweeps, so to a calibration they are a gap.
    const seen = all.filter((_, index) => !this.scans[since + index].blind);
    const fixes = seen.length > 0 ? seen : all;
    return {
      returns: this.joinedReturns(since),
      fixes,
      track: trackThrough(
        fixes.map(({ time }) => time),
        fixes.map(({ pose }) => pose),
      ),
    };
  }

  private joinedReturns(since: number): Returns {
    const scans = this.scans.slice(since);
    const total = sum(scans.map(({ returns }) => returns.beams.length));
    const joined = { points: new Float32Array(4 * total), beams: new Uint16Array(total) };
    let count = 0;
    for (const [index, { stamp, returns }] of scans.entries()) {
      joined.points.set(returns.points, 4 * count);
      joined.beams.set(returns.beams, count);
      // A sweep of one pose is odometry's finding that it took no time.
      const pace = this.sweeps[since + index].poses.length > 1 ? 1 : 0;
      const points = joined.points.subarray(4 * count, 4 * (count += returns.beams.length));
      retime(points, secondsBetween(this.origin, stamp), pace);
    }
    return joined;
  }
}
