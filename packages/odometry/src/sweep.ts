import { posePath, type PosePath } from '@rigcal/compute';
import { clamp, quantile, type Pose } from '@rigcal/geometry';
import { poseAfter, type Motion } from './motion-filter';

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
  /** T_world_sensor at the start and at the end. The world is the sensor's frame at the first start. */
  readonly begin: Pose;
  readonly end: Pose;
  /** Linear and angular velocity, along the world's axes. */
  readonly twist: readonly number[];
  /** Row-major 6 × 6, along and about the world's axes. The pose's is relative to the local map. */
  readonly poseCovariance: readonly number[];
  readonly twistCovariance: readonly number[];
  /** The standard deviation of the returns' distances from the map. */
  readonly noise: number;
}

const LOOKED_AT = 500;

function sampled(points: Float32Array, measure: (at: number) => number): number[] {
  const count = points.length / 4;
  const length = Math.min(count, LOOKED_AT);
  return Array.from({ length }, (_, index) => measure(4 * Math.floor(((index * 0.618034) % 1) * count)));
}

export function sweepDuration({ points }: Sweep): number {
  let latest = 0;
  for (let at = 3; at < points.length; at += 4) if (points[at] > latest) latest = points[at];
  return latest;
}

/** How far away the surroundings are. Voxel sizes and tolerances follow from it, so that no scene needs settings. */
export const sceneRange = ({ points }: Sweep): number =>
  clamp(
    quantile(
      sampled(points, (at) => Math.hypot(points[at], points[at + 1], points[at + 2])),
      0.8,
    ),
    3,
    20,
  );

/** An instantaneous sweep gets the same pose twice, so its points' times do not matter. */
export const sweepPath = (motion: Motion, duration: number): PosePath =>
  posePath(0, duration || 1, [poseAfter(motion, -duration / 2), poseAfter(motion, duration / 2)]);
