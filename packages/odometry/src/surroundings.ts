import type { Compute, PosePath } from '@rigcal/compute';
import { clamp, type Vec3 } from '@rigcal/geometry';
import type { Alignment } from './align-sweep';
import { LocalMap } from './local-map';
import { spreadOf, type Belief } from './motion-filter';

const VOXELS_TO_RANGE = 32;
const COARSE_FACTOR = 3;
/** The voxels follow the scene's range once it is out by this factor, a step at each update. */
const RANGE_SLACK = { below: 2, above: 1.5 };
const RANGE_STEP = 1.26;
/** The map takes in a sweep when its overlap has fallen to this share of what it was, and every so often. */
const STALE_OVERLAP = 0.95;
const MOST_SWEEPS_BETWEEN_UPDATES = 10;
/** A sweep whose place is in doubt by this many voxels would smear the map, so it waits until the map runs out. */
const ADRIFT_VOXELS = 0.5;
const RUN_OUT = { share: 0.7, overlap: 0.25 };

/** One LiDAR's local map, and the rules for when it takes in a sweep. */
export class Surroundings implements Disposable {
  fine: LocalMap;
  private coarse: LocalMap | undefined;
  private updates = 0;
  private sweepsSinceUpdate = 0;
  private freshOverlap = 0;

  constructor(
    compute: Compute,
    public range: number,
  ) {
    this.fine = LocalMap.empty(compute, range / VOXELS_TO_RANGE);
  }

  /** The maps to align with, in turn. A prediction that may be out of the fine one's reach starts on a coarse one. */
  async mapsFor(prior: Belief): Promise<LocalMap[]> {
    const { fine } = this;
    if (spreadOf(prior, this.range) <= fine.surface.radius) return [fine];
    return [(this.coarse ??= await fine.coarsened(COARSE_FACTOR)), fine];
  }

  isAdrift(belief: Belief): boolean {
    return spreadOf(belief, this.range) > ADRIFT_VOXELS * this.fine.voxel;
  }

  /** To be asked once for each sweep. */
  wants({ belief, overlap }: Alignment): boolean {
    if (this.sweepsSinceUpdate++ === 0) this.freshOverlap = overlap;
    if (this.isAdrift(belief)) return overlap < Math.max(RUN_OUT.share * this.freshOverlap, RUN_OUT.overlap);
    const due = this.sweepsSinceUpdate >= Math.min(this.updates, MOST_SWEEPS_BETWEEN_UPDATES);
    return due || overlap <= STALE_OVERLAP * this.freshOverlap;
  }

  async include(points: Float32Array, path: PosePath, centre: Vec3, seenRange: number): Promise<void> {
    const ratio = seenRange / this.range;
    if (ratio > RANGE_SLACK.above || ratio < 1 / RANGE_SLACK.below)
      this.range *= clamp(ratio, 1 / RANGE_STEP, RANGE_STEP);
    const updated = await this.fine.including(points, path, centre, this.range / VOXELS_TO_RANGE);
    this[Symbol.dispose]();
    [this.fine, this.coarse] = [updated, undefined];
    this.updates++;
    this.sweepsSinceUpdate = 0;
  }

  [Symbol.dispose](): void {
    this.fine[Symbol.dispose]();
    this.coarse?.[Symbol.dispose]();
  }
}
