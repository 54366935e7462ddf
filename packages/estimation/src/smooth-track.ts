import { clamp, nudge, poseError, range, sum, type Pose } from '@rigcal/geometry';
import type { PoseFix } from './lidar-data';
import { firstAfter, trackThrough, type Track } from './track';

/** Odometry gives a sweep's mean pose, which on a curve lies inside it by this share of the second difference. */
const SAG = 1 / 24;

/** The poses at the middle of each sweep, from their means over it. */
function sharpened(fixes: readonly PoseFix[]): Pose[] {
  return fixes.map(({ pose, time }, index) => {
    const [before, after] = [fixes[index - 1], fixes[index + 1]];
    if (!before || !after) return pose;
    const [back, ahead] = [time - before.time, after.time - time];
    const [from, to] = [poseError(before.pose, pose), poseError(after.pose, pose)];
    const scale = (2 * Math.min(back, ahead) ** 2) / (back + ahead);
    return nudge(
      pose,
      range(6).map((axis) => -SAG * scale * (from[axis] / back + to[axis] / ahead)),
    );
  });
}

/** Cubics through odometry's poses. On a hand-held rig, straight lines between them cut corners by tenths of a degree. */
export function smoothTrack(fixes: readonly PoseFix[]): Track {
  const [times, poses] = [fixes.map(({ time }) => time), sharpened(fixes)];
  const straight = trackThrough(times, poses);
  if (fixes.length < 4) return straight;
  const poseAt = (time: number): Pose => {
    if (time < straight.from || time > straight.to) return straight.poseAt(time);
    const first = clamp(firstAfter(times, time) - 2, 0, times.length - 4);
    const near = range(4).map((k) => first + k);
    const weights = near.map((i) =>
      near.reduce((w, j) => (i === j ? w : (w * (time - times[j])) / (times[i] - times[j])), 1),
    );
    const offsets = near.map((i) => poseError(poses[i], poses[first + 1]));
    return nudge(
      poses[first + 1],
      range(6).map((axis) => sum(weights.map((weight, k) => weight * offsets[k][axis]))),
    );
  };
  return { ...straight, poseAt };
}
