import type { Plane } from '@rigcal/compute';
import { Scatter, vec3At } from '@rigcal/geometry';
import { Cells } from './cells';

const { abs, ceil, max, sqrt } = Math;

/** Patches are sought in cells of these sizes, as shares of the scene's range, largest first. */
const CELL_SHARES = [1 / 3, 1 / 6, 1 / 12];
export const LEAST_POINTS = 20;
const TESTED_POINTS = 100;
/** A cell's points lie on a plane when this share is within INLIER_STDS of it. */
const LEAST_SHARE = 0.85;
const INLIER_STDS = 2.5;
/** A patch takes the points within this many stds of its plane, and this many cells of its centre. */
const CLAIM_STDS = 4;
const CLAIM_CELLS = 0.75;
/** Its narrower extent must be this many times the noise, or it may be one scan line or a pole. */
const LEAST_ASPECT = 5;
/** In units of the typical noise: no patch is trusted beyond the first, or kept beyond the second. */
const THICKNESS = { least: 0.3, most: 1.5 };

interface PlaneMap {
  /** Their noise is a multiple of each point's own. */
  readonly planes: Plane[];
  /** For each point, its plane or -1. */
  readonly planeOf: Int32Array;
}

class PatchFinder {
  readonly planes: Plane[] = [];
  readonly planeOf: Int32Array;
  private readonly scatter = new Scatter();

  constructor(private readonly points: Float32Array) {
    this.planeOf = new Int32Array(points.length / 4).fill(-1);
  }

  /** From the plane last fitted, in units of the point's noise. */
  private distance(index: number): number {
    const { points } = this;
    const { normal, mean } = this.scatter;
    const at = 4 * index;
    return (
      abs(
        normal[0] * (points[at] - mean[0]) +
          normal[1] * (points[at + 1] - mean[1]) +
          normal[2] * (points[at + 2] - mean[2]),
      ) / points[at + 3]
    );
  }

  /** Returns the points' typical noise. */
  private fit(indices: readonly number[]): number {
    const { points, scatter } = this;
    scatter.clear();
    for (const index of indices)
      scatter.add(
        points[4 * index],
        points[4 * index + 1],
        points[4 * index + 2],
        1 / (points[4 * index + 3] * points[4 * index + 3]),
      );
    scatter.solve();
    return sqrt(indices.length / scatter.weight);
  }

  /** Fits again and again to the closer points, which sheds a little of a second surface. */
  private isPlanar(sample: readonly number[]): boolean {
    for (let pass = 0, inliers = sample; pass < 4; pass++) {
      const noise = this.fit(inliers);
      const gate = max(INLIER_STDS, (1.5 * sqrt(this.scatter.variances[0])) / noise);
      inliers = sample.filter((index) => this.distance(index) < gate);
      if (inliers.length < LEAST_SHARE * sample.length) return false;
      if (gate === INLIER_STDS && pass > 0) return true;
    }
    return false;
  }

  /** Reaches into the cells around, so that a wall lying along a cell's face is not split by its own noise. */
  private nearPlane(cells: Cells): number[] {
    const { points, planeOf } = this;
    const { mean } = this.scatter;
    const reach = CLAIM_CELLS * cells.size;
    const near = [];
    for (const members of cells.around(mean, reach)) {
      for (let member = 0; member < members.length; member++) {
        const index = members[member];
        if (planeOf[index] >= 0) continue;
        const x = points[4 * index] - mean[0], y = points[4 * index + 1] - mean[1], z = points[4 * index + 2] - mean[2]; // prettier-ignore
        if (x * x + y * y + z * z < reach * reach && this.distance(index) < CLAIM_STDS) near.push(index);
      }
    }
    return near;
  }

  claim(cells: Cells, members: Uint32Array): void {
    const free = [];
    for (let member = 0; member < members.length; member++)
      if (this.planeOf[members[member]] < 0) free.push(members[member]);
    const stride = ceil(free.length / TESTED_POINTS);
    if (free.length < LEAST_POINTS / 2 || !this.isPlanar(free.filter((_, member) => member % stride === 0))) return;
    const claimed = this.nearPlane(cells);
    if (claimed.length < LEAST_POINTS) return;
    const noise = this.fit(claimed);
    const { variances, normal, mean } = this.scatter;
    const thickness = sqrt(variances[0] / (1 - 3 / claimed.length)) / noise;
    if (thickness > THICKNESS.most || sqrt(variances[1]) < LEAST_ASPECT * max(thickness, 1) * noise) return;
    for (const index of claimed) this.planeOf[index] = this.planes.length;
    // A few points say little about their own noise, so it leans toward the typical one.
    const leaned = sqrt((claimed.length * thickness ** 2 + 10) / (claimed.length + 10));
    this.planes.push({ normal: vec3At(normal), centre: vec3At(mean), noise: max(leaned, THICKNESS.least) });
  }
}

/**
 * Covers the flat parts of a cloud with patches, as large as stay flat within the noise. Foliage and walkers get
 * none. Each point is x, y, z and its noise.
 */
export function findPlanes(points: Float32Array, range: number): PlaneMap {
  const finder = new PatchFinder(points);
  for (const share of CELL_SHARES) {
    const cells = new Cells(points, share * range, finder.planeOf);
    for (const members of cells.filled(LEAST_POINTS / 2)) finder.claim(cells, members);
  }
  return finder;
}
