import { max, min, minus, NOTHING, plus, vec3, type Vec3 } from '../math';
import { packSolids, reachOf, shortenRanges, type Rays, type Solid } from './solids';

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

interface TreeNode {
  /** Low corner, then high corner. */
  readonly bounds: Float64Array;
  readonly children: readonly TreeNode[];
  readonly solid: number;
}

function build(leaves: readonly Leaf[]): TreeNode {
  const { low, high } = leaves.reduce<Bounds>(union, leaves[0]);
  const children = leaves.length > 1 ? cheapestSplit(leaves).map(build) : [];
  return { bounds: Float64Array.of(...low, ...high), children, solid: leaves[0].solid };
}

/** A LiDAR's successive rays are neighbours, so this many go down the tree together. */
const BUNDLE = 16;

/** Casts rays at fixed solids, of which there is at least one. */
export class AabbTree {
  private readonly solids: Float64Array;
  private readonly root: TreeNode;
  /** The least of each of the six numbers of a bundle's rays, then the greatest. */
  private readonly span = new Float64Array(12);

  constructor(solids: readonly Solid[]) {
    this.solids = packSolids(solids);
    this.root = build(
      solids.map((solid, index) => {
        const reach = reachOf(solid);
        return { solid: index, low: minus(solid.centre, reach), high: plus(solid.centre, reach) };
      }),
    );
  }

  /** Shortens each ray's range to the nearest solid within it. */
  cast(rays: Rays, ranges: Float64Array): void {
    for (let first = 0; first < ranges.length; first += BUNDLE) {
      const end = min(first + BUNDLE, ranges.length);
      this.measureSpan(rays, first, end);
      this.visit(this.root, rays, ranges, first, end, NOTHING);
    }
  }

  private measureSpan(rays: Rays, first: number, end: number): void {
    for (let k = 0; k < 6; k++) {
      let least = rays[6 * first + k];
      let most = least;
      for (let at = 6 * first + 6 + k; at < 6 * end; at += 6) {
        if (rays[at] < least) least = rays[at];
        if (rays[at] > most) most = rays[at];
      }
      this.span[k] = least;
      this.span[6 + k] = most;
    }
  }

  /** A distance before which no ray of the bundle is inside the node: NOTHING if none ever is. */
  private entry({ bounds }: TreeNode): number {
    const { span } = this;
    let enter = 0;
    let leave = NOTHING;
    // On each axis the bundle's low side must be under the node's top and, mirrored, its high side over the bottom.
    for (let k = 0; k < 6; k++) {
      const gap = k < 3 ? bounds[3 + k] - span[k] : span[3 + k] - bounds[k - 3];
      const closing = k < 3 ? span[3 + k] : -span[6 + k];
      if (gap < 0 && closing >= 0) return NOTHING;
      const distance = gap / closing;
      if (closing < 0 && distance > enter) enter = distance;
      if (closing > 0 && distance < leave) leave = distance;
    }
    return enter <= leave ? enter : NOTHING;
  }

  /** Returns the bundle's longest range, beyond which nothing more can matter. */
  private visit(node: TreeNode, rays: Rays, ranges: Float64Array, first: number, end: number, longest: number): number {
    const { children } = node;
    if (children.length === 0) return shortenRanges(this.solids, node.solid, rays, ranges, first, end);
    const left = this.entry(children[0]);
    const right = this.entry(children[1]);
    const nearer = left <= right ? 0 : 1;
    if (min(left, right) < longest) longest = this.visit(children[nearer], rays, ranges, first, end, longest);
    if (max(left, right) < longest) longest = this.visit(children[1 - nearer], rays, ranges, first, end, longest);
    return longest;
  }
}
