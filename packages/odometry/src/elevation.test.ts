import { expect, it } from '@jest/globals';
import { DEGREE, NO_ROTATION, range } from '@rigcal/geometry';
import { raise, refineElevation } from './elevation';

it('finds the angle that makes flat ground flat', () => {
  const ground = range(400).flatMap((k) => [(4 + k / 15) * Math.cos(k), (4 + k / 15) * Math.sin(k), -1.7, 0]);
  const measured = raise(new Float32Array(ground), -0.2 * DEGREE);
  let angle = 0;
  for (let step = 0; step < 5; step++) {
    const points = raise(measured.slice(), angle);
    const planes = points.map((_, at) => [0, 0, 1, points[at - 1] + 1.7][at % 4]);
    angle = refineElevation(angle, points, NO_ROTATION, { planes }, 0.03);
  }
  expect(angle / DEGREE).toBeCloseTo(0.2, 1);
});
