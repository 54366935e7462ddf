import type { Compute } from '@rigcal/compute';
import { IDENTITY, norm, vec3At } from '@rigcal/geometry';
import { alignSweep, unaligned, type Alignment } from './align-sweep';
import {
  faded,
  firstBelief,
  LONGEST_COAST,
  poseAfter,
  poseBetween,
  predict,
  withUnrest,
  type Belief,
} from './motion-filter';
import { isBlind, sceneRange } from './sample';
import { Sampler } from './sampler';
import { Surroundings } from './surroundings';
import { sweepMotion, sweepPath, type Sweep, type SweepMotion } from './sweep';

/** In rad/s. A faster turn bends a sweep by more than any error in the beams' elevation. */
const GENTLE_TURN = 0.3;
/** After a long gap, less overlap than this means that the rig is somewhere new. */
const RECOGNISED = 0.3;

/** Whether a sweep that takes time starts about where the one before it ended. */
const adjoins = (before: Belief, start: number, duration: number) =>
  start > before.time && start < before.time + duration;

/** Follows one LiDAR from a known first velocity. */
export class Tracker implements Disposable {
  private surroundings: Surroundings;
  private readonly sampler = new Sampler();
  private last: Alignment | undefined;
  private lastSeen: number;
  private sweeps = 0;

  constructor(
    private readonly compute: Compute,
    private readonly options: { first: Sweep; firstTwist: readonly number[]; swept: boolean },
  ) {
    this.surroundings = new Surroundings(compute, sceneRange(options.first.points));
    this.lastSeen = options.first.start;
  }

  /** The last sweep need not be mapped. */
  async track(sweep: Sweep, isLast = false): Promise<SweepMotion> {
    const { last, sampler } = this;
    this.sweeps++;
    const { points: matched, latest } = sampler.toMatch(sweep.points, this.surroundings.range, last?.open ?? false);
    const duration = this.options.swept ? latest : 0;
    const time = sweep.start + duration / 2;
    const earlier = last && adjoins(last.belief, sweep.start, duration) ? last.belief : undefined;
    const prior = this.predict(time, duration, earlier !== undefined && !last?.open);
    if (isBlind(sweep.points)) {
      this.last = unaligned(prior);
      return sweepMotion(sweep.start, duration, prior, 0);
    }
    const alignment = await this.align(matched, sweep, duration, prior);
    const belief = earlier ? withUnrest(earlier, alignment.belief) : alignment.belief;
    this.last = { ...alignment, belief };
    if (!this.surroundings.isAdrift(belief)) sampler.lookForBody(sweep.points, belief, duration);
    if (!isLast && this.surroundings.wants(alignment)) await this.extendMap(sweep, matched, duration, alignment);
    const pose = earlier && poseBetween(earlier, belief, sweep.start);
    return sweepMotion(sweep.start, duration, belief, alignment.noise, pose);
  }

  private predict(time: number, duration: number, adjoining: boolean): Belief {
    const { last } = this;
    if (last) return predict(last.open && this.sweeps > 2 ? faded(last.belief, time) : last.belief, time, adjoining);
    const twist = this.options.firstTwist;
    return firstBelief(time, { pose: poseAfter({ pose: IDENTITY, twist }, duration / 2), twist });
  }

  private async align(points: Float32Array, sweep: Sweep, duration: number, prior: Belief): Promise<Alignment> {
    const { compute, surroundings, last } = this;
    if (!last) return unaligned(prior);
    const problem = { points, duration, range: surroundings.range, prior, last };
    const alignment = await alignSweep(compute, await surroundings.mapsFor(prior), problem);
    const gap = sweep.start - this.lastSeen;
    this.lastSeen = sweep.start;
    if (gap <= LONGEST_COAST || alignment.overlap >= RECOGNISED) return alignment;
    surroundings[Symbol.dispose]();
    this.surroundings = new Surroundings(compute, sceneRange(sweep.points));
    return unaligned(prior);
  }

  /** The backend looks up the planes for the elevation while the host chooses what to map. */
  private async extendMap(sweep: Sweep, matched: Float32Array, duration: number, alignment: Alignment): Promise<void> {
    const { surroundings, sampler } = this;
    const { belief, noise, open } = alignment;
    const { range } = surroundings;
    const path = sweepPath(belief, duration);
    const isTelling = !open && norm(vec3At(belief.twist, 3)) <= GENTLE_TURN;
    const lookingUp = isTelling ? surroundings.fine.lookUp(matched, path) : Promise.resolve(undefined);
    const mapped = sampler.toMap(sweep.points, range);
    await Promise.all([
      surroundings.include(mapped, path, belief.pose.translation, sceneRange(sweep.points)),
      lookingUp.then((matches) =>
        sampler.elevation.update(belief.pose, matches && { points: matched, matches, noise, range }),
      ),
    ]);
  }

  [Symbol.dispose](): void {
    this.surroundings[Symbol.dispose]();
  }
}
