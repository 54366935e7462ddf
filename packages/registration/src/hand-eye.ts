import { alignMotions, motionBetween, timesWithin, type Track } from '@rigcal/estimation';
import { addScaled, BASIS, leastBy, logRotation, norm, rotate, subtract, vec3At, type Pose } from '@rigcal/geometry';

const SPAN = 1;
const STEP = 0.1;
const LEVER_SPREAD = 2;
/** A rig turning on flat ground hides the offset along its turning axis, so the map is tried at these heights. */
const HEIGHTS = [0, -0.8, 0.8, -1.6, 1.6];

/** Mounts under which two LiDARs' own odometry agree: A · X = X · B. They need never see the same thing. */
export function handEyeMounts(reference: Track, sensor: Track, timeOffset: number): Pose[] {
  const shared = {
    from: Math.max(reference.from - timeOffset, sensor.from),
    to: Math.min(reference.to - timeOffset, sensor.to) - SPAN,
  };
  const motions = timesWithin(shared, STEP).map((time) => ({
    a: motionBetween(reference, time + timeOffset, time + timeOffset + SPAN),
    b: motionBetween(sensor, time, time + SPAN),
  }));
  if (motions.length === 0) return [];
  const turns = motions.map(({ a, b }) => ({ reference: logRotation(a.rotation), sensor: logRotation(b.rotation) }));
  const moves = motions.map(({ a, b }) => ({
    reference: a.translation,
    sensor: b.translation,
    columns: BASIS.map((axis) => subtract(rotate(a.rotation, axis), axis)),
  }));
  const { rotation, unknowns } = alignMotions({
    turns,
    moves,
    headings: moves,
    spreads: BASIS.map(() => LEVER_SPREAD),
  });
  const axis = leastBy(turns, (turn) => -norm(turn.reference)).reference;
  return HEIGHTS.map((height) => ({
    rotation,
    translation: addScaled(vec3At(unknowns), axis, height / (norm(axis) || 1)),
  }));
}
