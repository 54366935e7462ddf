import type { Compute } from '@rigcal/compute';
import { isBlind } from '@rigcal/estimation';
import { IDENTITY, norm, rotate, vec3At, type Pose } from '@rigcal/geometry';
import { alignSweep, unaligned, type Alignment } from './align-sweep';
import { Cadence, type Handover } from './cadence';
import {
  faded,
  firstBelief,
  AT_REST,
  poseAfter,
  poseBetween,
  predict,
  withUnrest,
  type Belief,
  type Motion,
} from './motion-filter';
import { sceneRange } from './sample';
import { Sampler } from './sampler';
import { Surroundings } from './surroundings';
import { sweepMotion, sweepPath, type Sweep, type SweepMotion } from './sweep';

/** In rad/s. A faster turn bends a sweep by more than any error in the beams' elevation. */
const GENTLE_TURN = 0.3;
/** After a gap, less overlap than this share of what there was means that the rig is somewhere new. */
const RECOGNISED = 0.75;

/** Follows one LiDAR, from each `begin` with a new map. */
export class Tracker implements Disposable {
  private surroundings: Surroundings;
  private readonly sampler = new Sampler();
  private readonly cadence = new Cadence();
  private last: Alignment | undefined;
  private origin: Motion = { pose: IDENTITY, twist: AT_REST };
  private sweeps = 0;

  constructor(
    private readonly compute: Compute,
    private readonly swept: boolean,
  ) {
    this.surroundings = new Surroundings(compute, 0);
  }

  /**
   * Takes the first sweep, or the first after a gap, with the sensor's velocities along its own axes. The old map only
   * says where that is: had it been matched wrongly, it would spoil all that follows.
   */
  async begin(sweep: Sweep, ownTwist: readonly number[]): Promise<SweepMotion> {
    const pose = this.last ? await this.relocate(sweep, this.last) : IDENTITY;
    this.origin = { pose, twist: [0, 3].flatMap((at) => rotate(pose.rotation, vec3At(ownTwist, at))) };
    this.surroundings[Symbol.dispose]();
    this.surroundings = new Surroundings(this.compute, sceneRange(sweep.points));
    [this.last, this.sweeps] = [undefined, 0];
    return this.track(sweep);
  }

  /** The last sweep need not be mapped. */
  async track(sweep: Sweep, isLast = false): Promise<SweepMotion> {
    const { last, sampler } = this;
    this.sweeps++;
    const { points: matched, latest } = sampler.toMatch(sweep.points, this.surroundings.range, last?.open ?? false);
    const duration = this.swept ? latest : 0;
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
    return firstBelief(time, { ...this.origin, pose: poseAfter(this.origin, duration / 2) });
  }

  private async align(points: Float32Array, sweep: Sweep, duration: number, prior: Belief): Promise<Alignment> {
    const { compute, surroundings, last } = this;
    if (!last) return unaligned(prior);
    const problem = { points, duration, range: surroundings.range, prior, last };
    return alignSweep(compute, await surroundings.mapsFor(prior), problem);
  }

  private async relocate(sweep: Sweep, before: Alignment): Promise<Pose> {
    const { pose } = await this.track(sweep, true);
    const isRecognised = (this.last as Alignment).overlap >= RECOGNISED * before.overlap;
    return isRecognised ? pose : predict(before.belief, sweep.start).pose;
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
