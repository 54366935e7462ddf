import { describe, expect, it } from '@jest/globals';
import { transform } from './pose';
import { rotate } from './rotation';
import { Scatter } from './scatter';
import { assertClose, seeded } from './testing';
import { dot, scale } from './vector';

describe('a scatter', () => {
  const scatter = new Scatter();

  it.each([
    [0.01, 0.5, 2],
    [0, 1, 1],
    [0.2, 0.3, 3],
  ])('finds the mean, variances and normal of a cross with arms %d, %d and %d', (...arms) => {
    for (let seed = 0; seed < 20; seed++) {
      const pose = seeded(seed).pose(1, 2);
      scatter.clear();
      scatter.add(...pose.translation, 4);
      arms.forEach((arm, axis) => {
        for (const sign of [1, -1]) scatter.add(...transform(pose, [0, 0, 0].with(axis, sign * arm)), 1);
      });
      scatter.solve();
      assertClose(scatter.mean, pose.translation, 1e-14);
      assertClose(
        scatter.variances,
        arms.map((arm) => (2 * arm * arm) / 10),
        1e-7,
      );
      const normal = rotate(pose.rotation, [1, 0, 0]);
      assertClose(scatter.normal, scale(normal, Math.sign(dot(normal, scatter.normal))), 1e-9);
    }
  });

  it('stays finite for a single point', () => {
    scatter.clear();
    scatter.add(1, 2, 3, 2);
    scatter.solve();
    expect([...scatter.variances, ...scatter.normal].map(Math.abs)).toEqual([0, 0, 0, 0, 0, 0]);
  });
});
