import type { Compute } from '@rigcal/compute';
import { IDENTITY, norm, vec3At } from '@rigcal/geometry';
import { alignSweep, unaligned, type Alignment } from './align-sweep';
import { Cadence, type Handover } from './cadence';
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

/** Follows one LiDAR from a known first velocity. */
export class Tracker implements Disposable {
  private surroundings: Surroundings;
  private readonly sampler = new Sampler();
  private readonly cadence = new Cadence();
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
    const handover = this.cadence.next(sweep.start, duration);
    const prior = this.predict(sweep.start, duration, handover);
    if (isBlind(sweep.points)) {
      this.last = unaligned(prior);
      return sweepMotion(sweep.start, duration, prior, 0);
    }
    const alignment = await this.align(matched, sweep, duration, prior);
    const belief = last && handover ? withUnrest(last.belief, alignment.belief, handover.interval) : alignment.belief;
    this.last = { ...alignment, belief };
    if (!this.surroundings.isAdrift(belief)) sampler.lookForBody(sweep.points, belief, duration);
    if (!isLast && this.surroundings.wants(alignment)) await this.extendMap(sweep, matched, duration, alignment);
    const pose = last && handover && poseBetween(last.belief, belief, handover.interval, duration / 2);
    return sweepMotion(sweep.start, duration, belief, alignment.noise, pose);
  }

  private predict(start: number, duration: number, handover: Handover | undefined): Belief {
    const { last } = this;
    const time = start + duration / 2;
    if (last?.open) return predict(this.sweeps > 2 ? faded(last.belief, time) : last.belief, time);
    if (last) return predict(last.belief, time, handover);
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
