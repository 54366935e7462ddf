import type { Compute } from '@rigcal/compute';
import { isBlind, isGap } from '@rigcal/estimation';
import { poseError } from '@rigcal/geometry';
import { AT_REST } from './motion-filter';
import { sceneRange } from './sample';
import { unseenMotion, type Sweep, type SweepMotion } from './sweep';
import { SweepQuestion } from './sweep-question';
import { Tracker } from './tracker';

/** Sweeps held back before the reading that leads is taken anyway. */
const MOST_HELD = 1200;
/** A first sweep with this many times fewer returns than the next is a fragment, and no map to start from. */
const FRAGMENT = 8;
/** Two sweeps reveal the first velocity only if they are between so many seconds apart. */
const FIRST_INTERVAL = { least: 0.005, most: 0.5 };

/** One way of reading the points' times, and the motions it has led to that are not yet handed out. */
interface Reading {
  readonly tracker: Tracker;
  readonly motions: SweepMotion[];
}

/**
 * LiDAR odometry that needs no IMU. It answers a sweep as soon as it can: the first, and the first after a gap, once the
 * next has shown how fast the rig was moving and, where the points' times are only inferred, once the motion has shown
 * whether a sweep really takes time.
 */
export class Odometry implements Disposable {
  /** A sweep that starts a new map. */
  private first: Sweep | undefined;
  /** When the sweeps started that came before the first usable one. */
  private readonly unseen: number[] = [];
  private lastSeen = Infinity;
  /** The time between two sweeps. It grows only step by step, so that a gap does not pass for it. */
  private period = Infinity;
  private readonly readings: Reading[];
  private readonly question = new SweepQuestion();

  constructor(
    private readonly compute: Compute,
    timesInferred: boolean,
  ) {
    this.readings = (timesInferred ? [true, false] : [true]).map((swept) => ({
      tracker: new Tracker(compute, swept),
      motions: [],
    }));
  }

  async add(sweep: Sweep): Promise<SweepMotion[]> {
    const { first } = this;
    if (
      this.lastSeen === Infinity &&
      (!first || isBlind(first.points) || FRAGMENT * first.points.length < sweep.points.length)
    ) {
      if (first) this.unseen.push(first.start);
      this.first = sweep;
      return [];
    }
    if (first) await this.begin(first, await this.firstTwist(first, sweep));
    if (this.endsGap(sweep)) this.first = sweep;
    else {
      await Promise.all(this.readings.map(async ({ tracker, motions }) => motions.push(await tracker.track(sweep))));
      if (this.readings.length > 1) this.weighReadings(sweep);
    }
    return this.readings.length > 1 ? [] : this.readings[0].motions.splice(0);
  }

  /** The motions still held back. */
  async finish(): Promise<SweepMotion[]> {
    if (this.first) await this.begin(this.first, AT_REST);
    if (this.readings.length > 1) this.keepLeader();
    return this.readings[0].motions.splice(0);
  }

  private endsGap({ start, points }: Sweep): boolean {
    if (isBlind(points)) return false;
    const interval = start - this.lastSeen;
    const wasSilent = isGap(interval, this.period);
    [this.lastSeen, this.period] = [start, Math.min(2 * this.period, interval) || this.period];
    return wasSilent;
  }

  /** Two sweeps in a row are bent alike by the motion, so a rigid match between them reveals it. */
  private async firstTwist(first: Sweep, second: Sweep): Promise<number[]> {
    const interval = second.start - first.start;
    if (interval < FIRST_INTERVAL.least || interval > FIRST_INTERVAL.most) return AT_REST;
    using rigid = new Tracker(this.compute, false);
    const [from, to] = [await rigid.begin(first, AT_REST), await rigid.track(second, true)];
    return poseError(to.pose, from.pose).map((change) => change / interval);
  }

  private async begin(first: Sweep, twist: readonly number[]): Promise<void> {
    [this.first, this.lastSeen] = [undefined, first.start];
    const unseen = this.unseen.splice(0);
    await Promise.all(
      this.readings.map(async ({ tracker, motions }) => {
        const motion = await tracker.begin(first, twist);
        motions.push(...unseen.map((start) => unseenMotion(start, motion.duration)), motion);
      }),
    );
  }

  private weighReadings({ points }: Sweep): void {
    const [swept, instants] = this.readings.map(({ motions }) => motions);
    this.question.weigh(swept[swept.length - 1], instants, sceneRange(points));
    if (this.question.isSettled || swept.length >= MOST_HELD) this.keepLeader();
  }

  private keepLeader(): void {
    const [loser] = this.readings.splice(this.question.isSwept ? 1 : 0, 1);
    loser.tracker[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    for (const { tracker } of this.readings) tracker[Symbol.dispose]();
  }
}
