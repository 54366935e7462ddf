import { expect, it } from '@jest/globals';
import { DEGREE, NO_ROTATION, range, sum } from '@rigcal/geometry';
import { Elevation } from './elevation';

const [HEIGHT, ERROR] = [1.7, 0.2 * DEGREE];

/** The angle found on flat ground, where each sweep meets the mean of those before, taken `step` metres apart. */
function angleFound(step) {
  const elevation = new Elevation();
  const angles = [];
  for (const sweep of range(8)) {
    const levels = range(1000).map((k) => 4 + k / 40);
    const ground = levels.flatMap((level, k) => [level * Math.cos(k), level * Math.sin(k), -HEIGHT - ERROR * level, 0]);
    const points = elevation.raise(new Float32Array(ground));
    const heightIn = (at, angle, back) => (angle - ERROR) * Math.hypot(points[at] + back * step, points[at + 1]);
    const mappedHeight = (at) => sum(angles.map((angle, k) => heightIn(at, angle, sweep - k))) / (sweep || 1) - HEIGHT;
    const planes = points.map((_, at) => (at % 4 === 3 ? points[at - 1] - mappedHeight(at - 3) : +(at % 4 === 2)));
    angles.push(elevation.angle);
    const pose = { translation: [sweep * step, 0, 0], rotation: NO_ROTATION };
    elevation.update(pose, { points, matches: { planes }, noise: 0.03, range: 10 });
  }
  return elevation.angle / DEGREE;
}

it('finds the angle that makes flat ground flat', () => {
  expect(angleFound(3)).toBeCloseTo(0.2, 1);
});

it('leaves the angle alone while the LiDAR stands still', () => {
  expect(angleFound(0)).toBeCloseTo(0, 3);
});
