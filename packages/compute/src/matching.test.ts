import { describe, expect, it } from '@jest/globals';
import { compose, dot, IDENTITY, nudge, transform, ZERO } from '@rigcal/geometry';
import {
  assertClose,
  assertJacobian,
  assertRelativelyClose,
  centralDifferences,
  seeded,
} from '@rigcal/geometry/testing';
import { Matrix } from 'ml-matrix';
import { posePath, stillPath } from './pose-path';
import { BACKENDS } from './testing/backends';
import { matchesOf, nearestFirst, planeAt, poseOnPath } from './testing/brute-force';
import { cloudOf, GATE, observe, pointAt, RADIUS, room, windingPath } from './testing/scenes';

const MAP = room(3000, 1);
const trialOf = (first, count, mount = IDENTITY) => ({ first, count, mount, timeOffset: 0, timeDrift: 0 });
const each = (returns, place) =>
  Array.from({ length: returns.length / 4 }, (_, index) => place(pointAt(returns, index), returns[4 * index + 3]));

/** `place(step)` gives the points with the unknowns moved by `step`. */
async function assertSums(sums, map, place, tolerance) {
  const unknowns = sums.gradient.length;
  const placed = place(new Float64Array(unknowns));
  const { matches, distancesAt } = matchesOf(map, RADIUS, placed, GATE);
  const total = (term) => matches.reduce((sum, match, index) => sum + term(match, index), 0);
  const inliers = total(({ closeness }) => Number(closeness > 0));
  expect(sums).toMatchObject({ count: placed.length, matched: matches.length, inliers });
  expect(inliers).toBeGreaterThan(100);
  expect(inliers).toBeLessThan(matches.length);
  assertRelativelyClose([sums.weight], [total(({ weight }) => weight)], tolerance);
  assertRelativelyClose([sums.squares], [total(({ weight, distance }) => weight * distance ** 2)], tolerance);
  assertRelativelyClose([sums.support], [total(({ closeness }) => closeness ** 3)], tolerance);

  const weighted = (step) => distancesAt(place(step)).map((distance, i) => matches[i].weight ** 0.5 * distance);
  const cost = (step) => [weighted(step).reduce((sum, value) => sum + value ** 2 / 2, 0)];
  await assertJacobian(sums.gradient, cost, unknowns, { tolerance: 20 * tolerance });
  const jacobian = Matrix.from1DArray(matches.length, unknowns, await centralDifferences(weighted, unknowns));
  const hessian = jacobian.transpose().mmul(jacobian).to1DArray();
  const scaled = (all) =>
    Array.from(all, (value, at) => {
      const [row, column] = [Math.floor(at / unknowns), at % unknowns];
      return value / Math.sqrt(hessian[row * (unknowns + 1)] * hessian[column * (unknowns + 1)]);
    });
  assertClose(scaled(sums.hessian), scaled(hessian), tolerance);
}

describe.each(BACKENDS)('matching on the $name backend', ({ name, compute }) => {
  const tolerance = name === 'cpu' ? 1e-6 : 2e-5;
  const index = (points) => compute.index(compute.upload(points), RADIUS);

  it('fits no plane to fewer neighbours than it is asked for', async () => {
    const patch = compute.upload(cloudOf(9, (k) => [0.1 * (k % 3), 0.1 * Math.floor(k / 3), 0, 1]));
    const hasPlane = async (least) =>
      (await compute.lookUp(compute.index(patch, RADIUS, least), patch, 0.2)).planes[2] !== 0;
    expect([await hasPlane(9), await hasPlane(10)]).toEqual([true, false]);
  });

  it('finds the nearest points and planes that brute force does', async () => {
    const queries = room(500, 2, [0.03, -0.02, 0.05]);
    const { nearest, planes } = await compute.lookUp(index(MAP), compute.upload(queries), 0.2);
    const kinds = each(queries, (query) => query).map((query, i) => {
      const [expected = -1] = nearestFirst(MAP, query, 0.2);
      expect(nearest[i]).toBe(expected);
      const plane = expected < 0 ? undefined : planeAt(MAP, expected, RADIUS);
      const sign = plane && Math.sign(dot(plane.normal, pointAt(planes, i)));
      const values = plane ? [...plane.normal, plane.distanceOf(query)].map((value) => sign * value) : [0, 0, 0, 0];
      assertClose(planes.subarray(4 * i, 4 * i + 4), values, 1e-5);
      return plane ? 'planar' : expected < 0 ? 'far' : 'rough';
    });
    expect(new Set(kinds).size).toBe(3);
  });

  it('takes the lowest of equally near points, and none at exactly the reach', async () => {
    const map = cloudOf(200, (i) => [i % 2 ? 0.25 : -0.25, i < 3 ? 0.125 : 0, 0, 1]);
    const queries = Float32Array.of(0, 0, 0, 0, 0.75, 0, 0, 0);
    expect([...(await compute.lookUp(index(map), compute.upload(queries), 0.5)).nearest]).toEqual([3, -1]);
  });

  it('finds no plane in a line, in one repeated point, or in too few points', async () => {
    const shapes = [
      (i) => [0.02 * i, 0.01 * i, 0, 1],
      () => [1, 2, 3, 1],
      (i) => [i >> 2, 0.1 * (i & 1), 0.1 * (i & 2), 1],
    ];
    for (const points of shapes.map((shape) => cloudOf(12, shape))) {
      const { planes } = await compute.lookUp(index(points), compute.upload(points), 0.1);
      assertClose(planes, new Float32Array(48), 0);
    }
  });

  it('sums a sweep as central differences of its distances do', async () => {
    const random = seeded(1);
    const first = random.pose();
    const poses = [first, nudge(first, [0.3, -0.1, 0.05, 0.1, -0.2, 0.3])];
    const pathAt = (step) => posePath(0, 0.1, [nudge(poses[0], step), nudge(poses[1], step, 6)]);
    const [path, truth] = [pathAt(new Float64Array(12)), pathAt(random.numbers(12, 0.04))];
    const returns = observe(room(400, 3), 0, 0.1, (time) => poseOnPath(truth, time));
    const sums = await compute.matchSweep(index(MAP), compute.upload(returns), path, GATE);
    const place = (step) => {
      const moved = pathAt(step);
      return each(returns, (point, time) => transform(poseOnPath(moved, time), point));
    };
    await assertSums(sums, MAP, place, tolerance);
  });

  it.each([
    { from: 0, centre: ZERO },
    { from: 300, centre: [700, -400, 30] },
  ])('sums a mount as central differences do, $from s into a path at $centre', async ({ from, centre }) => {
    const random = seeded(2);
    const [map, path, mount] = [room(3000, 1, centre), windingPath(from, centre), random.pose(0.5)];
    // Every 5 ms, so that no delayed return lies on a corner of the path, where there is no derivative.
    const returns = observe(room(450, 4, centre), from, 2.25, (time) => compose(poseOnPath(path, time), mount));
    const timeDrift = 1e-5;
    const trial = { ...trialOf(30, 400, nudge(mount, random.numbers(6, 0.03))), timeOffset: 0.0089, timeDrift };
    const [sums] = await compute.matchMounts(index(map), compute.upload(returns), path, [trial], GATE);
    const place = (step) =>
      each(returns.subarray(4 * 30, 4 * 430), (point, time) => {
        const delay = trial.timeOffset + step[6] + (timeDrift + step[7]) * time;
        return transform(poseOnPath(path, time + delay), transform(nudge(trial.mount, step), point));
      });
    await assertSums(sums, map, place, from ? 2e-5 : tolerance);
  });

  it('gives a trial the same bits alone, in company and on a fresh map', async () => {
    const random = seeded(3);
    const [map, returns, path] = [index(MAP), compute.upload(room(9000, 5)), stillPath(IDENTITY)];
    const trials = [0, 1, 64, 65, 0, 8500, 300].map((count, i) => trialOf(10 * i, count, random.pose(0.03, 0.01)));
    const together = await compute.matchMounts(map, returns, path, trials, GATE);
    const alone = trials.map(async (trial) => (await compute.matchMounts(index(MAP), returns, path, [trial], GATE))[0]);
    expect(await Promise.all(alone)).toEqual(together);
    expect(together[5].inliers).toBeGreaterThan(8500 / 2);
  });

  it('matches alike whether its planes are fitted ahead or on the way', async () => {
    const [ahead, queries] = [index(MAP), compute.upload(room(300, 6))];
    ahead.fitAhead?.();
    expect(await compute.lookUp(ahead, queries, 0.2)).toEqual(await compute.lookUp(index(MAP), queries, 0.2));
  });

  it('computes a normal once, and only where a match reaches', async () => {
    const [map, queries, path] = [index(MAP), room(300, 6), stillPath(IDENTITY)];
    const returns = compute.upload(queries);
    const reached = new Set(each(queries, (query) => nearestFirst(MAP, query, GATE.reach)[0] ?? -1));
    reached.delete(-1);
    const before = { ...compute.counters };
    await Promise.all([
      compute.matchMounts(map, returns, path, [trialOf(0, 300), trialOf(0, 300), trialOf(100, 50)], GATE),
      compute.matchSweep(map, returns, path, GATE),
    ]);
    await compute.lookUp(map, returns, GATE.reach);
    expect(compute.counters.normals_computed - before.normals_computed).toBe(reached.size);
    expect(compute.counters.queries - before.queries).toBe(1250);
  });

  it('matches nothing where there are no returns, no trials or no map', async () => {
    const [none, some, path] = [new Float32Array(0), room(70, 7), stillPath(IDENTITY)];
    for (const [map, returns] of [
      [MAP, none],
      [none, some],
    ]) {
      const sums = await compute.matchSweep(index(map), compute.upload(returns), path, GATE);
      expect(sums).toMatchObject({ count: returns.length / 4, matched: 0, weight: 0 });
      assertClose(sums.hessian, new Float64Array(144), 0);
      const { nearest } = await compute.lookUp(index(map), compute.upload(returns), 0.1);
      expect([...nearest]).toEqual(each(returns, () => -1));
    }
    expect(await compute.matchMounts(index(MAP), compute.upload(some), path, [], GATE)).toEqual([]);
  });
});
