import { clamp, norm, nudge, poseError, vec3At, type Pose } from '@rigcal/geometry';
import type { Handover } from './cadence';
import { addOuter, blend, blockCongruence, diagonal, inverse, N, times, type Square } from './square';

const perAxis = (linear: number, angular: number) => [linear, linear, linear, angular, angular, angular];
const variances = (ofPose: number[], ofTwist: number[]) => diagonal([...ofPose, ...ofTwist].map((std) => std ** 2));

/** How hard a rig may accelerate, in m/s² and rad/s². Hand-held rigs come closest. */
const ACCELERATION = perAxis(3, 5);
/** How fast it may be moving, in m/s and rad/s. */
const TOP_SPEED = perAxis(20, 3);
/** However long a direction stays unseen, its doubt stops growing here, which keeps the equations well conditioned. */
export const IGNORANCE = variances(perAxis(30, 3), TOP_SPEED);
/** A velocity that is known no better than this is mostly a guess. */
const GUESSED = variances(perAxis(1e6, 1e6), perAxis(0.15, 1));
/** In seconds: how long a velocity or an acceleration says anything, and over how long the cruising velocity is averaged. */
const FADING_TIME = 0.33;
const CRUISE_TIME = 1;
/** Only a rig that averages well over this, in m/s, is taken to keep going when nothing shows its motion. */
const CRUISING_SPEED = 0.7;
/** No velocity says where a rig is after more seconds than this. */
const LONGEST_COAST = 1.5;

export const AT_REST = perAxis(0, 0);

/** A sensor's pose in the middle of a sweep, and its velocities along and about the world's axes. */
export interface Motion {
  readonly pose: Pose;
  readonly twist: readonly number[];
}

/** A Gaussian over a nudge of the pose and a change of the twist. */
export interface Belief extends Motion {
  readonly time: number;
  readonly covariance: Square;
  /** The twist averaged over the last second or so. */
  readonly cruise: readonly number[];
  /** The mean squared acceleration of late. */
  readonly unrest: readonly number[];
}

export const poseAfter = ({ pose, twist }: Motion, seconds: number): Pose =>
  nudge(
    pose,
    twist.map((rate) => rate * seconds),
  );

export const firstBelief = (time: number, motion: Motion): Belief => ({
  ...motion,
  time,
  covariance: variances(perAxis(1e-4, 1e-4), TOP_SPEED),
  cruise: motion.twist,
  unrest: ACCELERATION.map((acceleration) => acceleration ** 2),
});

/** The standard deviation, at its worst along an axis, of where a return at `range` is placed. */
export function spreadOf({ covariance }: Belief, range: number): number {
  const variance = (i: number) => covariance[(N + 1) * i];
  const worst = (at: number) => Math.sqrt(Math.max(variance(at), variance(at + 1), variance(at + 2)));
  return worst(0) + range * worst(3);
}

/** What a twist fades to: a vehicle keeps most of its speed, and anything slower comes to rest. */
function settledTwist({ cruise: [x, y, z] }: Belief): number[] {
  const squaredSpeed = x * x + y * y + z * z;
  return [x, y, z, 0, 0, 0].map((rate) => (rate * squaredSpeed) / (squaredSpeed + CRUISING_SPEED ** 2));
}

/** Lets the twist fade, until a later time, along the directions that no sweep has measured of late. */
export function faded(belief: Belief, time: number): Belief {
  const { covariance, twist } = belief;
  const excess = settledTwist(belief).map((settled, i) => twist[i] - settled);
  const scaled = times(inverse(blend(1, covariance, 1, GUESSED)), [...perAxis(0, 0), ...excess]);
  const guessed = times(covariance, scaled);
  const share = 1 - Math.exp(-Math.max(0, time - belief.time) / FADING_TIME);
  return { ...belief, twist: twist.map((rate, i) => rate - share * guessed[i + 6]) };
}

/**
 * Constant velocity, with white acceleration. Across a gap, the settled twist soon takes over.
 *
 * A map bent by a wrong twist confirms that twist, which then drifts. So at a `handover` between sweeps the velocity may
 * change as much as ever, but the step keeps as close to the mean of both twists as unrest and the stamps allow.
 */
export function predict(belief: Belief, time: number, handover?: Handover): Belief {
  const elapsed = clamp(time - belief.time, 0, LONGEST_COAST);
  const covariance = blockCongruence(belief.covariance, 1, 0, elapsed, 1);
  ACCELERATION.forEach((acceleration, i) => {
    const variance = (acceleration * elapsed) ** 2;
    const at = (N + 1) * i;
    const wobble = handover ? Math.min(variance, belief.unrest[i] * elapsed ** 2) : variance;
    covariance[at] += (variance / 4 + wobble / 12) * elapsed ** 2;
    covariance[at + 6] += (variance * elapsed) / 2;
    covariance[at + 6 * N] += (variance * elapsed) / 2;
    covariance[at + 6 * N + 6] += variance;
  });
  if (handover) addOuter(covariance, handover.slip ** 2, belief.twist, 6);
  const brief = Math.min(elapsed, FADING_TIME);
  const twist = elapsed > brief ? settledTwist(belief) : belief.twist;
  return {
    pose: poseAfter({ pose: poseAfter(belief, brief), twist }, elapsed - brief),
    twist,
    time,
    covariance,
    cruise: belief.cruise.map((rate, i) => rate + (belief.twist[i] - rate) * Math.min(1, elapsed / CRUISE_TIME)),
    unrest: belief.unrest,
  };
}

/** The later of two beliefs in a row, having learnt from them how hard the rig accelerates. */
export function withUnrest(earlier: Belief, later: Belief, elapsed: number): Belief {
  const change = later.twist.map((rate, i) => (rate - earlier.twist[i]) / elapsed);
  const latest = perAxis(norm(vec3At(change)) ** 2 / 3, norm(vec3At(change, 3)) ** 2 / 3);
  const share = Math.min(1, elapsed / FADING_TIME);
  return { ...later, unrest: later.unrest.map((old, i) => old + share * (latest[i] - old)) };
}

/**
 * The pose `back` seconds before the later of two beliefs in a row. Their poses are known far better than their twists,
 * so it lies on the chord, bent by as much of the change of twist as is not noise.
 */
export function poseBetween(earlier: Belief, later: Belief, elapsed: number, back: number): Pose {
  const u = 1 - back / elapsed;
  const step = poseError(later.pose, earlier.pose).map((chord, i) => {
    const signal = later.unrest[i] * elapsed ** 2;
    const change = ((later.twist[i] - earlier.twist[i]) * signal) / (signal + later.covariance[(N + 1) * (i + 6)]);
    return u * (chord - ((1 - u) * elapsed * change) / 2);
  });
  return nudge(earlier.pose, step);
}
