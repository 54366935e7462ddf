import { compose, invert, norm, quantile, logRotation, type Pose } from '@rigcal/geometry';
import { returnsWithin, type Returns } from './returns';
import { timesWithin, type Span, type Track } from './track';

/** A pose from odometry, with the standard deviation of each of its six axes. */
export interface PoseFix {
  readonly time: number;
  readonly pose: Pose;
  readonly stds: readonly number[];
}

/** What was kept of one LiDAR's recording. */
export interface LidarData {
  /** In order of their sweeps, with times on the track's clock. */
  readonly returns: Returns;
  /** Its own odometry. */
  readonly track: Track;
  /** The poses that the track runs through. */
  readonly fixes: readonly PoseFix[];
}

/** Returns, and a trajectory to place them by, which may be better than their own odometry. */
export type TrackedReturns = Pick<LidarData, 'returns' | 'track'>;

/** Odometry's own jitter stays within these, in metres and radians. */
const STILL = { translation: 0.02, rotation: 0.004 };

/** How the sensor moved between two times, in its frame at the first. */
export const motionBetween = (track: Track, from: number, to: number): Pose =>
  compose(invert(track.poseAt(from)), track.poseAt(to));

export function isStill(track: Track): boolean {
  const motions = timesWithin(track, 0.1).map((time) => motionBetween(track, (track.from + track.to) / 2, time));
  const most = (size: (motion: Pose) => number) => quantile(motions.map(size), 0.98);
  return (
    most(({ translation }) => norm(translation)) < STILL.translation &&
    most(({ rotation }) => norm(logRotation(rotation))) < STILL.rotation
  );
}

export function lidarWithin({ returns, track, fixes }: LidarData, span: Span): LidarData {
  const [from, to] = [Math.max(span.from, track.from), Math.min(span.to, track.to)];
  const holds = (time: number) => time >= span.from && time <= span.to;
  return {
    returns: returnsWithin(returns, span),
    track: { ...track, from, to },
    fixes: fixes.filter(({ time }) => holds(time)),
  };
}
