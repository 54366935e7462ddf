import { posePath, type PosePath } from '@rigcal/compute';
import { IDENTITY, type Pose } from '@rigcal/geometry';
import { IGNORANCE, poseAfter, type Belief, type Motion } from './motion-filter';
import { blockOf } from './square';

export interface Sweep {
  /** When it started, in seconds from any fixed origin. */
  readonly start: number;
  /** x, y, z and seconds since the start, for each return. */
  readonly points: Float32Array;
}

export interface SweepMotion {
  readonly start: number;
  /** Zero where all returns were taken at one instant. */
  readonly duration: number;
  /** T_world_sensor at the start. The world is the sensor's frame at the first usable start. */
  readonly pose: Pose;
  /** The ends of the steady motion that fits the sweep best. It is surest halfway. */
  readonly begin: Pose;
  readonly end: Pose;
  /** Linear and angular velocity, along the world's axes. */
  readonly twist: readonly number[];
  /** Row-major 6 × 6, along and about the world's axes. The pose's is relative to the local map. */
  readonly poseCovariance: readonly number[];
  readonly twistCovariance: readonly number[];
  /** The standard deviation of the returns' distances from the map; zero where none were matched. */
  readonly noise: number;
}

/** An instantaneous sweep gets the same pose twice, so its points' times do not matter. */
export const sweepPath = (motion: Motion, duration: number): PosePath =>
  posePath(0, duration || 1, [poseAfter(motion, -duration / 2), poseAfter(motion, duration / 2)]);

export const sweepMotion = (
  start: number,
  duration: number,
  belief: Pick<Belief, 'pose' | 'twist' | 'covariance'>,
  noise: number,
  pose = poseAfter(belief, -duration / 2),
): SweepMotion => ({
  start,
  duration,
  pose,
  begin: poseAfter(belief, -duration / 2),
  end: poseAfter(belief, duration / 2),
  twist: belief.twist,
  poseCovariance: blockOf(belief.covariance, 0),
  twistCovariance: blockOf(belief.covariance, 6),
  noise,
});

export const unseenMotion = (start: number, duration: number): SweepMotion =>
  sweepMotion(start, duration, { pose: IDENTITY, twist: [0, 0, 0, 0, 0, 0], covariance: IGNORANCE }, 0);
