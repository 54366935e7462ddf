import { CUTOFF_STDS, type MapMatches } from '@rigcal/compute';
import { conjugate, cross, DEGREE, dot, range, rotate, vec3At, type Quat } from '@rigcal/geometry';
import { addOuter, diagonal, factor, N } from './square';

/** How far one sweep is expected to move the angle. */
const STEP_STD = 0.05 * DEGREE;
/** Where nothing keeps speaking for it, the angle sinks back to zero by this share a step. */
const LEAK = 0.02;
/** The angle's unknown follows the six of the pose. */
const ANGLE = 6;
const PRIOR = diagonal(range(N).map((i) => (i === ANGLE ? 1 / STEP_STD ** 2 : 1)));

/** Raises every beam by a small angle, in place. */
export function raise(points: Float32Array, angle: number): Float32Array {
  for (let at = 0; at < points.length && angle !== 0; at += 4) {
    const level = Math.sqrt(points[at] * points[at] + points[at + 1] * points[at + 1]);
    const shrink = 1 - (angle * points[at + 2]) / (level || 1);
    points[at] *= shrink;
    points[at + 1] *= shrink;
    points[at + 2] += angle * level;
  }
  return points;
}

/**
 * A LiDAR whose beams all point a little off sees flat ground as a cone, and its odometry then curves up or down.
 * This takes one step toward the angle at which `points`, already raised by `angle`, best meet their planes.
 */
export function refineElevation(
  angle: number,
  points: Float32Array,
  rotation: Quat,
  { planes }: MapMatches,
  noise: number,
): number {
  const information = PRIOR.slice();
  const [descent, row] = [new Float64Array(N), new Float64Array(N)];
  const toSensor = conjugate(rotation);
  for (let at = 0; at < points.length; at += 4) {
    const distance = planes[at + 3];
    const closeness = 1 - (distance / (CUTOFF_STDS * noise)) ** 2;
    const point = vec3At(points, at);
    const level = Math.sqrt(point[0] ** 2 + point[1] ** 2);
    if (distance === 0 || closeness <= 0 || level === 0) continue;
    const normal = rotate(toSensor, vec3At(planes, at));
    const moment = cross(point, normal);
    for (let k = 0; k < 6; k++) row[k] = k < 3 ? normal[k] : moment[k - 3];
    row[ANGLE] = dot(normal, [(-point[0] * point[2]) / level, (-point[1] * point[2]) / level, level]);
    const weight = (closeness / noise) ** 2;
    addOuter(information, weight, row, ANGLE + 1);
    for (let i = 0; i <= ANGLE; i++) descent[i] -= weight * distance * row[i];
  }
  return (1 - LEAK) * angle + factor(information).solve(descent)[ANGLE];
}
