import { abs, length, minus, sqrt, UNTURNED, vec3, type Vec3 } from '../math';
import type { Random } from '../random';
import type { SceneSpec } from '../spec';
import { AabbTree } from './aabb-tree';
import { PLACES } from './places';
import type { Site } from './site';
import type { Ray, Solid } from './solids';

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

export class Scene {
  readonly solids: readonly Solid[];
  private readonly tree: AabbTree;
  private readonly walkers: readonly Walker[];
  private readonly floor: number;
  /** x and y of each walker at the time last set. */
  private readonly walkersAt: Float64Array;

  /** Builds the scene around `path`, the places that the sensors pass through. */
  constructor({ kind, walkers = 0 }: SceneSpec, path: readonly Vec3[], random: Random) {
    const site = PLACES[kind](path, random);
    this.solids = site.solids;
    this.floor = site.floor;
    this.tree = new AabbTree(site.solids);
    this.walkers = Array.from({ length: walkers }, () => createWalker(site));
    this.walkersAt = new Float64Array(2 * walkers);
  }

  setTime(time: number): void {
    for (let i = 0; i < this.walkers.length; i++) {
      const { from, to, legsPerSecond } = this.walkers[i];
      const share = abs(((time * legsPerSecond) % 2) - 1);
      this.walkersAt[2 * i] = from[0] + share * (to[0] - from[0]);
      this.walkersAt[2 * i + 1] = from[1] + share * (to[1] - from[1]);
    }
  }

  /** The distance to the nearest solid or walker, or `limit` if none is nearer. */
  cast(ray: Ray, limit: number): number {
    const { walkersAt } = this;
    let nearest = limit;
    for (let i = 0; i < walkersAt.length; i += 2) {
      const x = walkersAt[i] - ray[0];
      const y = walkersAt[i + 1] - ray[1];
      const level = ray[3] * ray[3] + ray[4] * ray[4];
      const aside = x * ray[4] - y * ray[3];
      const discriminant = level * WALKER_RADIUS * WALKER_RADIUS - aside * aside;
      if (discriminant <= 0) continue;
      const distance = (x * ray[3] + y * ray[4] - sqrt(discriminant)) / level;
      if (distance > 0 && distance < nearest && ray[2] + distance * ray[5] < this.floor + WALKER_HEIGHT)
        nearest = distance;
    }
    return this.tree.cast(ray, nearest);
  }
}
