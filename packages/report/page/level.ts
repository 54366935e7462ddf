import { Quaternion, Vector3 } from 'three';

const BINS = 256;
const STEPS = 12;

/** How much the points bunch up along a direction: most where it is the normal of large surfaces. */
function bunching(points: readonly Vector3[], direction: Vector3, binWidth: number): number {
  const counts = new Uint32Array(2 * BINS);
  let pairs = 0;
  for (const point of points) {
    const bin = Math.floor(point.dot(direction) / binWidth) + BINS;
    if (bin >= 0 && bin < counts.length) pairs += counts[bin]++;
  }
  return pairs;
}

const offsets = (reach: number): number[] =>
  Array.from({ length: 2 * STEPS + 1 }, (_, step) => (reach * (step - STEPS)) / STEPS);

/**
 * The turn from upright axes, z off the floor and y off a wall, to the frame of the points. A LiDAR is often tilted,
 * and only a view along the walls shows them as lines, which a wrong calibration doubles.
 */
export function uprightAxes(points: readonly Vector3[], sceneSize: number): Quaternion {
  function best(candidates: readonly Vector3[], binWidth: number): Vector3 {
    const scores = candidates.map((direction) => bunching(points, direction, binWidth));
    return candidates[scores.indexOf(Math.max(...scores))];
  }
  const [y, z] = [new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
  const around = ({ x, y, z }: Vector3, reach: number) =>
    offsets(reach).flatMap((dx) => offsets(reach).map((dy) => new Vector3(x + dx, y + dy, z).normalize()));
  const up = best(around(best(around(z, 0.8), sceneSize / 60), 0.06), sceneSize / BINS);
  const tilt = new Quaternion().setFromUnitVectors(z, up);
  const level = y.clone().applyQuaternion(tilt);
  const turned = (from: Vector3, reach: number) =>
    offsets(reach).map((angle) => from.clone().applyAxisAngle(up, angle));
  const headings = [level, level.clone().cross(up)].flatMap((from) => turned(from, Math.PI / 4));
  const wall = best(turned(best(headings, sceneSize / 60), 0.06), sceneSize / BINS);
  return new Quaternion().setFromUnitVectors(level, wall).multiply(tilt);
}
