import type { Compute } from '@rigcal/compute';
import { norm, poseError, vec3At } from '@rigcal/geometry';
import { isBlind, sceneRange } from './sample';
import { unseenMotion, type Sweep, type SweepMotion } from './sweep';
import { Tracker } from './tracker';

const AT_REST = [0, 0, 0, 0, 0, 0];
/** Summed log ratios of the two readings' noise at which one is taken. */
const DECISIVE = 1.5;
/** A sweep tells the readings apart if the motion bends it by this many times its noise. */
const TELLING_BEND = 3;
/** Timed returns can fit either kind of sweep, so they must win, and by this share of the log of that ratio. */
const HANDICAP = 0.08;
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
 * LiDAR odometry that needs no IMU. It answers a sweep as soon as it can: the first once the second has shown how
 * fast the rig was moving and, where the points' times are only inferred, once the motion has shown whether a sweep
 * really takes time.
 */
export class Odometry implements Disposable {
  private first: Sweep | undefined;
  /** When the sweeps started that came before the first usable one. */
  private readonly unseen: number[] = [];
  private readings: Reading[] = [];
  private evidenceForSwept = 0;

  constructor(
    private readonly compute: Compute,
    private readonly timesInferred: boolean,
  ) {}

  async add(sweep: Sweep): Promise<SweepMotion[]> {
    if (this.readings.length === 0) {
      const { first } = this;
      if (!first || isBlind(first.points) || FRAGMENT * first.points.length < sweep.points.length) {
        if (first) this.unseen.push(first.start);
        this.first = sweep;
        return [];
      }
      await this.begin(first, await this.firstTwist(first, sweep));
    }
    for (const { tracker, motions } of this.readings) motions.push(await tracker.track(sweep));
    if (this.readings.length > 1) this.weighReadings(sweep);
    return this.readings.length > 1 ? [] : this.readings[0].motions.splice(0);
  }

  /** The motions still held back. */
  async finish(): Promise<SweepMotion[]> {
    if (!this.first) return [];
    if (this.readings.length === 0) await this.begin(this.first, AT_REST);
    if (this.readings.length > 1) this.keepLeader();
    return this.readings[0].motions.splice(0);
  }

  /** Two sweeps in a row are bent alike by the motion, so a rigid match between them reveals it. */
  private async firstTwist(first: Sweep, second: Sweep): Promise<number[]> {
    const interval = second.start - first.start;
    if (interval < FIRST_INTERVAL.least || interval > FIRST_INTERVAL.most) return AT_REST;
    using rigid = new Tracker(this.compute, { first, firstTwist: AT_REST, swept: false });
    const [from, to] = [await rigid.track(first), await rigid.track(second)];
    return poseError(to.begin, from.begin).map((change) => change / interval);
  }

  private async begin(first: Sweep, firstTwist: readonly number[]): Promise<void> {
    for (const swept of this.timesInferred ? [true, false] : [true]) {
      const tracker = new Tracker(this.compute, { first, firstTwist, swept });
      const motion = await tracker.track(first);
      const unseen = this.unseen.map((start) => unseenMotion(start, motion.duration));
      this.readings.push({ tracker, motions: [...unseen, motion] });
    }
  }

  /** A steady motion bends every sweep alike and fits both readings. Only a change of velocity tells them apart. */
  private weighReadings(sweep: Sweep): void {
    const [swept, instant] = this.readings.map(({ motions }) => motions[motions.length - 1]);
    if (swept.noise === 0 || instant.noise === 0) return;
    const { motions } = this.readings[1];
    const earlier = motions[Math.max(0, motions.length - 6)];
    const change = instant.twist.map((rate, i) => rate - earlier.twist[i]);
    const bend = ((norm(vec3At(change)) + sceneRange(sweep.points) * norm(vec3At(change, 3))) * swept.duration) / 2;
    const ratio = bend / Math.min(swept.noise, instant.noise);
    if (ratio > TELLING_BEND)
      this.evidenceForSwept += Math.log(instant.noise / swept.noise) - HANDICAP * Math.log(ratio);
    if (Math.abs(this.evidenceForSwept) > DECISIVE || motions.length >= MOST_HELD) this.keepLeader();
  }

  /** Most drivers sweep, so weak evidence leaves it at that. */
  private keepLeader(): void {
    const [loser] = this.readings.splice(this.evidenceForSwept > -DECISIVE / 2 ? 1 : 0, 1);
    loser.tracker[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    for (const { tracker } of this.readings.splice(0)) tracker[Symbol.dispose]();
  }
}
