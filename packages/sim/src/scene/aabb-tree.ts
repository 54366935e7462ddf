import { max, min, minus, NOTHING, plus, vec3, type Vec3 } from '../math';
import { hitSolid, packSolids, reachOf, type Ray, type Solid } from './solids';

interface Bounds {
  readonly low: Vec3;
  readonly high: Vec3;
}

interface Leaf extends Bounds {
  readonly solid: number;
}

const union = (a: Bounds, b: Bounds): Bounds => ({
  low: vec3((axis) => min(a.low[axis], b.low[axis])),
  high: vec3((axis) => max(a.high[axis], b.high[axis])),
});

/** For each leaf, the surface-area cost of a node that holds it and all before it. */
function runningCosts(leaves: readonly Bounds[]): number[] {
  let bounds = leaves[0];
  return leaves.map((leaf, index) => {
    bounds = union(bounds, leaf);
    const [x, y, z] = minus(bounds.high, bounds.low);
    return (x * y + y * z + z * x) * (index + 1);
  });
}

function cheapestSplit(leaves: readonly Leaf[]): readonly (readonly Leaf[])[] {
  let best = { cost: NOTHING, sorted: leaves, count: 1 };
  for (let axis = 0; axis < 3; axis++) {
    const sorted = leaves.toSorted((a, b) => a.low[axis] + a.high[axis] - b.low[axis] - b.high[axis]);
    const [left, right] = [runningCosts(sorted), runningCosts(sorted.toReversed())];
    for (let count = 1; count < sorted.length; count++) {
      const cost = left[count - 1] + right[sorted.length - count - 1];
      if (cost < best.cost) best = { cost, sorted, count };
    }
  }
  return [best.sorted.slice(0, best.count), best.sorted.slice(best.count)];
}

/** Casts rays at fixed solids. Nodes lie in depth-first order, each knowing where its subtree ends, so no stack is needed. */
export class AabbTree {
  private readonly solids: Float64Array;
  /** Low corner, then high corner, of each node. */
  private readonly bounds: Float64Array;
  /** For each node: the first node after its subtree, and its solid or -1. */
  private readonly links: Int32Array;

  constructor(solids: readonly Solid[]) {
    const nodes = max(0, 2 * solids.length - 1);
    this.solids = packSolids(solids);
    this.bounds = new Float64Array(6 * nodes);
    this.links = new Int32Array(2 * nodes);
    const leaves = solids.map((solid, index) => {
      const reach = reachOf(solid);
      return { solid: index, low: minus(solid.centre, reach), high: plus(solid.centre, reach) };
    });
    if (nodes > 0) this.build(leaves, 0);
  }

  private build(leaves: readonly Leaf[], node: number): void {
    const { low, high } = leaves.reduce<Bounds>(union, leaves[0]);
    this.bounds.set([...low, ...high], 6 * node);
    this.links.set([node + 2 * leaves.length - 1, leaves.length === 1 ? leaves[0].solid : -1], 2 * node);
    if (leaves.length === 1) return;
    const [left, right] = cheapestSplit(leaves);
    this.build(left, node + 1);
    this.build(right, node + 2 * left.length);
  }

  /** The distance to the nearest solid, or `limit` if none is nearer. */
  cast(ray: Ray, limit: number): number {
    const { bounds, links, solids } = this;
    const x = ray[0];
    const y = ray[1];
    const z = ray[2];
    const perX = 1 / ray[3];
    const perY = 1 / ray[4];
    const perZ = 1 / ray[5];
    const nearX = perX < 0 ? 3 : 0;
    const nearY = perY < 0 ? 4 : 1;
    const nearZ = perZ < 0 ? 5 : 2;
    let nearest = limit;
    for (let node = 0, end = links.length >> 1; node < end;) {
      const at = 6 * node;
      let enter = (bounds[at + nearX] - x) * perX;
      let leave = (bounds[at + 3 - nearX] - x) * perX;
      const enterY = (bounds[at + nearY] - y) * perY;
      const leaveY = (bounds[at + 5 - nearY] - y) * perY;
      const enterZ = (bounds[at + nearZ] - z) * perZ;
      const leaveZ = (bounds[at + 7 - nearZ] - z) * perZ;
      if (enterY > enter) enter = enterY;
      if (leaveY < leave) leave = leaveY;
      if (enterZ > enter) enter = enterZ;
      if (leaveZ < leave) leave = leaveZ;
      if (enter > leave || leave < 0 || enter > nearest) {
        node = links[2 * node];
        continue;
      }
      const solid = links[2 * node++ + 1];
      if (solid < 0) continue;
      const distance = hitSolid(solids, solid, ray);
      if (distance < nearest) nearest = distance;
    }
    return nearest;
  }
}
