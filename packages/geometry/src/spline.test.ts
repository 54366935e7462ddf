import { describe, expect, it } from '@jest/globals';
import { nudge, poseError } from './pose';
import { createSpline, cumulativeWeights, locate, nudgeSpline, splineEnd, splinePose } from './spline';
import { assertClose, assertJacobian, centralDifferences, seeded } from './testing';

const random = seeded(1);
const spline = createSpline(
  10,
  0.5,
  Array.from({ length: 6 }, () => random.pose(1, 0.4)),
);

describe('a spline', () => {
  it('follows steady motion exactly, passing control i + 1 as segment i starts', () => {
    const [origin, rate] = [random.pose(), random.numbers(6, 0.3)];
    const steady = (count) =>
      nudge(
        origin,
        rate.map((value) => value * count),
      );
    const line = createSpline(10, 0.5, [0, 1, 2, 3, 4].map(steady));
    for (const position of [-0.3, 0, 0.4, 1, 1.9, 2.2]) {
      assertClose(poseError(splinePose(line, 10 + position / 2), steady(position + 1)), new Float64Array(6), 1e-14);
    }
  });

  it('has no jump in pose or velocity at a knot', async () => {
    const knot = splinePose(spline, 10.5);
    const rateAt = (time) => centralDifferences(([step]) => poseError(splinePose(spline, time + step), knot), 1);
    assertClose(poseError(splinePose(spline, 10.5 - 1e-10), knot), new Float64Array(6), 1e-8);
    assertClose(await rateAt(10.5 - 2e-6), await rateAt(10.5 + 2e-6), 1e-4);
  });

  it('continues its outermost segments', () => {
    expect(splineEnd(spline)).toBe(11.5);
    expect(locate(spline, 9.75)).toEqual({ segment: 0, fraction: -0.5 });
    expect(locate(spline, 11.75)).toEqual({ segment: 2, fraction: 1.5 });
  });

  it.each([1, 2, 3])('has weights whose derivative of order %i matches central differences', async (order) => {
    await assertJacobian(cumulativeWeights(0.3, order), ([step]) => cumulativeWeights(0.3 + step, order - 1), 1);
  });

  it('has links whose slopes match central differences', async () => {
    const { slope } = spline.links[2];
    const rows = [0, 3, 6].map((at) => slope.slice(at, at + 3));
    const analytic = rows.flatMap((row) => [0, 0, 0, ...row.map((value) => -value), 0, 0, 0, ...row]);
    const around = (step) => [...new Float64Array(12), ...step, ...new Float64Array(12)];
    await assertJacobian(analytic, (step) => nudgeSpline(spline, around(step)).links[2].turn, 12);
  });
});
