import type { Cloud, Compute } from '@rigcal/compute';
import { IDENTITY, nudge } from '@rigcal/geometry';
import { alignSweep, type Alignment } from './align-sweep';
import { LocalMap } from './local-map';
import { firstBelief, poseAfter, predict, type Belief } from './motion-filter';
import { sceneRange, sweepDuration, sweepPath, type Sweep, type SweepMotion } from './sweep';

const VOXELS_TO_RANGE = 32;
/** The returns that are matched are thinned to this many map voxels apart. */
const MATCH_SPACING = 1.5;
const COARSE_FACTOR = 3;
/** The map takes in a sweep when its overlap has fallen to this share of what it was, and every so often. */
const STALE_OVERLAP = 0.9;
const MOST_SWEEPS_BETWEEN_UPDATES = 10;

/** Follows one LiDAR from a known first velocity. */
export class Tracker implements Disposable {
  private map: LocalMap;
  private belief: Belief | undefined;
  private updates = 0;
  private sweepsSinceUpdate = 0;
  private freshOverlap = 0;
  private readonly range: number;

  constructor(
    private readonly compute: Compute,
    private readonly options: { first: Sweep; firstTwist: readonly number[]; swept: boolean },
  ) {
    this.range = sceneRange(options.first);
    this.map = LocalMap.empty(compute, this.range / VOXELS_TO_RANGE);
  }

  async track(sweep: Sweep): Promise<SweepMotion> {
    const duration = this.options.swept ? sweepDuration(sweep) : 0;
    using returns = this.compute.upload(sweep.points);
    const { belief, noise, overlap } = await this.locate(returns, sweep.start + duration / 2, duration);
    this.belief = belief;
    if (this.isStale(overlap)) {
      using previous = this.map;
      this.map = await previous.including(returns, sweepPath(belief, duration), belief.pose.translation);
    }
    const block = (at: number) => belief.covariance.subMatrix(at, at + 5, at, at + 5).to1DArray();
    const [begin, end] = [poseAfter(belief, -duration / 2), poseAfter(belief, duration / 2)];
    return {
      start: sweep.start,
      duration,
      begin,
      end,
      twist: belief.twist,
      poseCovariance: block(0),
      twistCovariance: block(6),
      noise,
    };
  }

  private async locate(returns: Cloud, time: number, duration: number): Promise<Alignment> {
    const { compute, map, range } = this;
    if (!this.belief) {
      const twist = this.options.firstTwist;
      const pose = nudge(
        IDENTITY,
        twist.map((rate) => (rate * duration) / 2),
      );
      return { belief: firstBelief(time, { pose, twist }), noise: 0, overlap: 0 };
    }
    const prior = predict(this.belief, time);
    const spread = (at: number) => Math.sqrt(Math.max(...prior.covariance.diag().slice(at, at + 3)));
    const mayBeLost = spread(0) + range * spread(3) > map.surface.radius;
    using coarse = mayBeLost ? await map.coarsened(COARSE_FACTOR) : undefined;
    using thinned = await compute.thin(returns, MATCH_SPACING * map.voxel);
    return await alignSweep(compute, coarse ? [coarse, map] : [map], { returns: thinned, duration, range, prior });
  }

  private isStale(overlap: number): boolean {
    if (this.sweepsSinceUpdate++ === 0) this.freshOverlap = overlap;
    const due = this.sweepsSinceUpdate >= Math.min(this.updates, MOST_SWEEPS_BETWEEN_UPDATES);
    if (!due && overlap > STALE_OVERLAP * this.freshOverlap) return false;
    this.updates++;
    this.sweepsSinceUpdate = 0;
    return true;
  }

  [Symbol.dispose](): void {
    this.map[Symbol.dispose]();
  }
}
