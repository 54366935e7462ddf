import { expect, test } from '@jest/globals';
import { length, plus, times, UNTURNED, vec3 } from '../math';
import { Random } from '../random';
import { signedDistance } from '../testing/surfaces';
import { AabbTree } from './aabb-tree';
import { packSolids, shortenRanges } from './solids';

const LIMIT = 50;

const randomSolid = (random, shape) => ({
  shape,
  centre: random.normal3(4),
  half: vec3(() => random.uniform(0.2, 1.5)),
  rotation: random.rotation(),
});

/** Runs of neighbouring rays, as a LiDAR fires them; a large spread leaves them unrelated. */
function randomRays(random, count, spread) {
  let [origin, heading] = [];
  return Array.from({ length: count }, (_, ray) => {
    if (ray % 37 === 0) [origin, heading] = [random.normal3(3), random.normal3(1)];
    const direction = plus(heading, random.normal3(spread));
    return [plus(origin, random.normal3(spread)), times(direction, 1 / length(direction))];
  });
}

function cast(solids, rays) {
  const ranges = new Float64Array(rays.length).fill(LIMIT);
  new AabbTree(solids).cast(Float64Array.from(rays.flat(2)), ranges);
  return ranges;
}

test.each([0.01, 0.2, 3])('the tree finds what trying every solid finds, at a spread of %d', (spread) => {
  const random = new Random('tree', spread);
  const solids = Array.from({ length: 80 }, () =>
    randomSolid(random, random.pick(['box', 'cylinder', 'ellipsoid', 'foliage'])),
  );
  const rays = randomRays(random, 5001, spread);
  const expected = new Float64Array(rays.length).fill(LIMIT);
  const [packed, flat] = [packSolids(solids), Float64Array.from(rays.flat(2))];
  solids.forEach((_, solid) => shortenRanges(packed, solid, flat, expected, 0, rays.length));
  expect(expected.filter((range) => range < LIMIT).length).toBeGreaterThan(1000);
  expect(cast(solids, rays)).toEqual(expected);
});

test.each(['box', 'cylinder', 'ellipsoid'])('a ray stops where marching along it first enters a %s', (shape) => {
  const random = new Random('march', shape);
  const solid = { ...randomSolid(random, shape), centre: [1, 2, 3] };
  const rays = Array.from({ length: 100 }, () => {
    const direction = random.normal3(1);
    const unit = times(direction, 1 / length(direction));
    return [plus(plus(solid.centre, random.normal3(0.5)), times(unit, -6)), unit];
  });
  const ranges = cast([solid], rays);
  expect(ranges.filter((range) => range < LIMIT).length).toBeGreaterThan(30);
  rays.forEach(([origin, direction], ray) => {
    const depthAt = (range) => -signedDistance(solid, plus(origin, times(direction, range)));
    const before = Array.from({ length: 200 }, (_, step) => (Math.min(ranges[ray], 10) * step) / 200);
    expect(Math.max(...before.map(depthAt))).toBeLessThan(0);
    if (ranges[ray] < LIMIT) expect(depthAt(ranges[ray])).toBeCloseTo(0, 9);
  });
});

test('rays along an axis hit or miss upright solids cleanly', () => {
  const solids = ['box', 'cylinder'].map((shape, i) => ({
    shape,
    centre: [5 * i, 0, 0],
    half: [1, 1, 1],
    rotation: UNTURNED,
  }));
  const rays = [0, 2.5, 5].map((x) => [
    [x, 0, 4],
    [0, 0, -1],
  ]);
  expect([...cast(solids, rays)]).toEqual([3, LIMIT, 3]);
});
