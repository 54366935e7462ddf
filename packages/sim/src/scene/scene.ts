import { abs, length, minus, sqrt, UNTURNED, vec3, type Vec3 } from '../math';
import type { Random } from '../random';
import type { SceneSpec } from '../spec';
import { AabbTree } from './aabb-tree';
import { PLACES } from './places';
import type { Site } from './site';
import type { Rays, Solid } from './solids';

const WALKER_RADIUS = 0.24;
const WALKER_HEIGHT = 1.75;

/** An upright cylinder that paces between two points. */
interface Walker {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly legsPerSecond: number;
}

/** Prefers a beat that keeps out of the rig's way; in a narrow place there may be none. */
function createWalker(site: Site): Walker {
  for (let triesLeft = 50; ; triesLeft--) {
    const [from, to] = [[...site.spot(), site.floor] as const, [...site.spot(), site.floor] as const];
    const half: Vec3 = [WALKER_RADIUS, WALKER_RADIUS, WALKER_HEIGHT];
    const isClear = Array.from({ length: 21 }, (_, step) => step / 20).every((share) => {
      const centre = vec3((axis) => from[axis] + share * (to[axis] - from[axis]));
      return site.isClear({ shape: 'cylinder', centre, half, rotation: UNTURNED });
    });
    if (isClear || triesLeft === 0)
      return { from, to, legsPerSecond: site.random.uniform(0.8, 1.5) / length(minus(to, from)) };
  }
}

function castAtWalker(walker: Walker, rays: Rays, ranges: Float64Array, start: number, duration: number): void {
  const { from, to, legsPerSecond } = walker;
  const firstLeg = (start * legsPerSecond) % 2;
  const legsPerRay = (duration * legsPerSecond) / ranges.length;
  for (let ray = 0, at = 0; ray < ranges.length; ray++, at += 6) {
    const share = abs(abs(firstLeg + ray * legsPerRay - 2) - 1);
    const x = from[0] + share * (to[0] - from[0]) - rays[at];
    const y = from[1] + share * (to[1] - from[1]) - rays[at + 1];
    const level = 1 - rays[at + 5] * rays[at + 5];
    const aside = x * rays[at + 4] - y * rays[at + 3];
    const discriminant = level * WALKER_RADIUS * WALKER_RADIUS - aside * aside;
    if (discriminant <= 0) continue;
    const distance = (x * rays[at + 3] + y * rays[at + 4] - sqrt(discriminant)) / level;
    const height = rays[at + 2] + distance * rays[at + 5] - from[2];
    if (distance > 0 && distance < ranges[ray] && height < WALKER_HEIGHT) ranges[ray] = distance;
  }
}

export class Scene {
  readonly solids: readonly Solid[];
  private readonly tree: AabbTree;
  private readonly walkers: readonly Walker[];

  /** Builds the scene around `path`, the places that the sensors pass through. */
  constructor({ kind, walkers = 0 }: SceneSpec, path: readonly Vec3[], random: Random) {
    const site = PLACES[kind](path, random);
    this.solids = site.solids;
    this.tree = new AabbTree(site.solids);
    this.walkers = Array.from({ length: walkers }, () => createWalker(site));
  }

  /** Shortens each range to the nearest solid or walker. The rays are fired evenly over `duration` from `start`. */
  cast(rays: Rays, ranges: Float64Array, start: number, duration: number): void {
    for (const walker of this.walkers) castAtWalker(walker, rays, ranges, start, duration);
    this.tree.cast(rays, ranges);
  }
}
