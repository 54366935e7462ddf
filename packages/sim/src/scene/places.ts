import { carry, fromRpy, PI, round, type Vec3 } from '../math';
import type { Random } from '../random';
import { Site } from './site';

const repeat = (count: number, action: () => void) => Array.from({ length: round(count) }, action);

const sizeBetween = (random: Random, [x0, y0, z0]: Vec3, [x1, y1, z1]: Vec3): Vec3 => [
  random.uniform(x0, x1),
  random.uniform(y0, y1),
  random.uniform(z0, z1),
];

const areaOf = ({ low, high }: Site): number => (high[0] - low[0]) * (high[1] - low[1]);

function addTable(site: Site): void {
  const pose = { translation: [...site.spot(), 0] as const, rotation: site.anyHeading() };
  const [x, y] = [site.random.uniform(0.6, 1), site.random.uniform(0.35, 0.5)];
  site.add('box', carry(pose, [0, 0, 0.74]), [x, y, 0.02], pose.rotation);
  for (const end of [-x, x]) site.add('box', carry(pose, [0.9 * end, 0, 0.36]), [0.02, y, 0.36], pose.rotation);
}

function addLeaningBoard(site: Site, half: Vec3): void {
  const rotation = fromRpy(site.random.uniform(0.3, 1.2), 0, site.random.uniform(-PI, PI));
  site.add('box', [...site.spot(), half[1] / 2], half, rotation);
}

function room(path: readonly Vec3[], random: Random): Site {
  const site = new Site(path, random, sizeBetween(random, [10, 8, 2.9], [15, 11, 3.8]), 2);
  const { low, high, height } = site;
  const area = areaOf(site);
  site.enclose();
  for (let x = low[0] + random.uniform(1, 3); x < high[0]; x += 4) {
    site.add('box', [x, (low[1] + high[1]) / 2, height], [0.15, (high[1] - low[1]) / 2, 0.25]);
    const cabinet = sizeBetween(random, [0.4, 0.4, 0.5], [1, 0.6, 1.1]);
    site.add('box', [x + 1, random.pick([low, high])[1], cabinet[2]], cabinet);
  }
  repeat(area / 14, () => site.scatter('box', sizeBetween(random, [0.25, 0.2, 0.25], [0.8, 0.45, 1])));
  repeat(area / 35, () => addTable(site));
  repeat(area / 60, () => site.scatter('cylinder', [0.2, 0.2, height / 2]));
  repeat(area / 60, () => site.scatter('ellipsoid', [0.45, 0.45, 0.35]));
  repeat(area / 50, () => addLeaningBoard(site, [0.7, 0.9, 0.03]));
  return site;
}

function warehouse(path: readonly Vec3[], random: Random): Site {
  const site = new Site(path, random, sizeBetween(random, [28, 20, 7], [40, 28, 9]), 6);
  const { low, high, height } = site;
  site.enclose();
  for (let y = low[1] + 2; y < high[1] - 1; y += random.uniform(4.5, 6))
    for (let x = low[0] + 3; x < high[0] - 3; x += 3) {
      if (random.chance(0.3)) continue;
      site.add('box', [x - 1.5, y, 2.5], [0.06, 0.55, 2.5]);
      for (const shelf of [0, 1.7, 3.4]) {
        const load = sizeBetween(random, [0.5, 0.4, 0.3], [1.3, 0.55, 0.7]);
        if (shelf > 0) site.add('box', [x, y, shelf - 0.05], [1.5, 0.55, 0.05]);
        if (random.chance(0.7)) site.add('box', [x, y, shelf + load[2]], load, fromRpy(0, 0, 0.08 * random.normal()));
      }
    }
  repeat(6, () => site.scatter('cylinder', [0.25, 0.25, height / 2]));
  repeat(20, () => site.scatter('box', sizeBetween(random, [0.4, 0.4, 0.3], [0.7, 0.6, 0.9])));
  repeat(3, () => addLeaningBoard(site, [1, 1.5, 0.05]));
  return site;
}

function addTree(site: Site): void {
  const spot = site.spot();
  const [trunk, crown] = [site.random.uniform(2, 3.5), site.random.uniform(1.2, 2.4)];
  site.add('cylinder', [...spot, trunk / 2 + 0.5], [0.18, 0.18, trunk / 2 + 0.5]);
  site.add('foliage', [...spot, trunk + crown], [crown, crown, crown]);
}

/** Open ground with buildings of uneven size and alignment on all four sides. */
function yard(path: readonly Vec3[], random: Random): Site {
  const site = new Site(path, random, sizeBetween(random, [36, 24, 0], [55, 36, 0]), 9);
  const { low, high } = site;
  const area = areaOf(site);
  site.close(2, 'low', 200);
  for (const along of [0, 1])
    for (const edge of [low[1 - along] - 5, high[1 - along] + 5])
      for (let at = low[along]; at < high[along]; at += random.uniform(11, 17)) {
        const half = sizeBetween(random, [4, 4, 2], [6.5, 6.5, 7]);
        const across = edge + random.uniform(-2, 2);
        const centre: Vec3 = along === 0 ? [at, across, half[2]] : [across, at, half[2]];
        site.add('box', centre, half, fromRpy(0, 0, 0.2 * random.normal()));
      }
  repeat(area / 90, () => site.scatter('box', sizeBetween(random, [1, 0.8, 0.6], [2.8, 1.2, 1.3])));
  repeat(area / 120, () => site.scatter('cylinder', [0.09, 0.09, random.uniform(1.5, 3.5)]));
  repeat(area / 150, () => addTree(site));
  repeat(area / 250, () => site.scatter('foliage', sizeBetween(random, [0.6, 0.6, 0.4], [1.5, 1, 0.8])));
  repeat(area / 400, () => addLeaningBoard(site, [1.5, 2, 0.1]));
  return site;
}

/** Two walls, a floor and a ceiling, with both ends out of any LiDAR's range. */
function corridor(path: readonly Vec3[], random: Random): Site {
  const site = new Site(path, random, [30, 2.6, 2.8], 1);
  for (const axis of [1, 2]) for (const side of ['low', 'high'] as const) site.close(axis, side, 200);
  return site;
}

export const PLACES = { room, warehouse, yard, corridor };
