import type { Plane } from '@rigcal/compute';
import { groupByKey } from '@rigcal/estimation';
import { median, Scatter, scramble, vec3At } from '@rigcal/geometry';

const { abs, floor, max, sqrt } = Math;

/** Patches are sought in cells of these sizes, as shares of the scene's range, largest first. */
const CELL_SHARES = [1 / 3, 1 / 6, 1 / 12];
const LEAST_POINTS = 20;
/** A cell's points lie on a plane when this share is within INLIER_STDS of it. */
const LEAST_SHARE = 0.85;
const INLIER_STDS = 2.5;
/** A patch takes the points within this many stds of its plane, and this many cells of its centre. */
const CLAIM_STDS = 4;
const CLAIM_CELLS = 0.75;
/** Its narrower extent must be this many times its thickness, or it may be one scan line or a pole. */
const LEAST_ASPECT = 5;
/** No plane is trusted more than this share of the typical noise allows. */
const LEAST_NOISE_SHARE = 0.4;

export interface PlaneMap {
  readonly planes: Plane[];
  /** For each point, its plane or -1. */
  readonly planeOf: Int32Array;
}

/** The points not yet on a plane, sorted into cells. */
class Cells {
  readonly numbers = new Map<number, number>();
  readonly order: Uint32Array;
  readonly starts: Uint32Array;

  constructor(
    points: Float32Array,
    planeOf: Int32Array,
    readonly size: number,
  ) {
    const keys = planeOf.map((plane, index) => {
      if (plane >= 0) return -1;
      const key = this.keyOf(points[4 * index], points[4 * index + 1], points[4 * index + 2]);
      const number = this.numbers.get(key) ?? this.numbers.size;
      if (number === this.numbers.size) this.numbers.set(key, number);
      return number;
    });
    ({ order: this.order, starts: this.starts } = groupByKey(keys, this.numbers.size));
  }

  /** Keys repeat every 1024 cells. Two far cells that share one are not planar together, and only lose their patch. */
  private keyOf(x: number, y: number, z: number): number {
    const { size } = this;
    return (floor(x / size) & 1023) | ((floor(y / size) & 1023) << 10) | ((floor(z / size) & 1023) << 20);
  }

  members(cell: number): Uint32Array {
    return this.order.subarray(this.starts[cell], this.starts[cell + 1]);
  }

  around([x, y, z]: readonly number[]): Uint32Array[] {
    const shifts = [-CLAIM_CELLS * this.size, 0, CLAIM_CELLS * this.size];
    const keys = new Set(
      shifts.flatMap((dx) => shifts.flatMap((dy) => shifts.map((dz) => this.keyOf(x + dx, y + dy, z + dz)))),
    );
    return [...keys].flatMap((key) => this.numbers.get(key) ?? []).map((cell) => this.members(cell));
  }
}

class PatchFinder {
  readonly planes: Plane[] = [];
  readonly planeOf: Int32Array;
  private readonly scatter = new Scatter();

  constructor(
    private readonly points: Float32Array,
    private readonly noise: number,
  ) {
    this.planeOf = new Int32Array(points.length / 4).fill(-1);
  }

  private distance(index: number): number {
    const {
      points,
      scatter: { normal, mean },
    } = this;
    return abs(
      normal[0] * (points[4 * index] - mean[0]) +
        normal[1] * (points[4 * index + 1] - mean[1]) +
        normal[2] * (points[4 * index + 2] - mean[2]),
    );
  }

  private fit(indices: readonly number[]): void {
    const { points, scatter } = this;
    scatter.clear();
    for (const index of indices) scatter.add(points[4 * index], points[4 * index + 1], points[4 * index + 2], 1);
    scatter.solve();
  }

  /** Fits again and again to the closer points, which sheds a little of a second surface. */
  private isPlanar(members: readonly number[]): boolean {
    const sample = members.filter((index) => scramble(index) * members.length < 120);
    let inliers = sample;
    for (let pass = 0; pass < 4; pass++) {
      this.fit(inliers);
      const gate = max(INLIER_STDS * this.noise, 1.5 * sqrt(this.scatter.variances[0]));
      inliers = sample.filter((index) => this.distance(index) < gate);
      if (inliers.length < LEAST_SHARE * sample.length) return false;
      if (gate === INLIER_STDS * this.noise && pass > 0) return true;
    }
    return false;
  }

  /** Reaches into the cells around, so that a wall lying along a cell's face is not split by its own noise. */
  private nearPlane(cells: Cells): number[] {
    const { points, planeOf } = this;
    const [x, y, z] = this.scatter.mean;
    const near = [];
    for (const members of cells.around([x, y, z])) {
      for (const index of members) {
        const squared =
          (points[4 * index] - x) ** 2 + (points[4 * index + 1] - y) ** 2 + (points[4 * index + 2] - z) ** 2;
        if (
          planeOf[index] < 0 &&
          squared < (CLAIM_CELLS * cells.size) ** 2 &&
          this.distance(index) < CLAIM_STDS * this.noise
        )
          near.push(index);
      }
    }
    return near;
  }

  claim(cells: Cells, cell: number): void {
    const members = Array.from(cells.members(cell)).filter((index) => this.planeOf[index] < 0);
    if (members.length < LEAST_POINTS / 2 || !this.isPlanar(members)) return;
    const claimed = this.nearPlane(cells);
    if (claimed.length < LEAST_POINTS) return;
    this.fit(claimed);
    const { variances, normal, mean } = this.scatter;
    const thickness = sqrt(variances[0] / (1 - 3 / claimed.length));
    if (thickness > 1.5 * this.noise || sqrt(variances[1]) < LEAST_ASPECT * max(thickness, this.noise)) return;
    for (const index of claimed) this.planeOf[index] = this.planes.length;
    // A few points say little about their own noise, so it leans toward the typical one.
    const noise = sqrt((claimed.length * thickness ** 2 + 10 * this.noise ** 2) / (claimed.length + 10));
    this.planes.push({
      normal: vec3At(normal),
      centre: vec3At(mean),
      noise: max(noise, LEAST_NOISE_SHARE * this.noise),
    });
  }
}

/** How thick the flatter surfaces are: the sensor's noise and the trajectory's error together. */
export function surfaceNoise(points: Float32Array, range: number): number {
  const cells = new Cells(points, new Int32Array(points.length / 4).fill(-1), range / 8);
  const scatter = new Scatter();
  const thicknesses = [];
  for (const cell of cells.numbers.values()) {
    const members = cells.members(cell);
    if (members.length < LEAST_POINTS) continue;
    scatter.clear();
    for (const index of members) scatter.add(points[4 * index], points[4 * index + 1], points[4 * index + 2], 1);
    scatter.solve();
    if (scatter.variances[0] < 0.1 * scatter.variances[1]) thicknesses.push(sqrt(scatter.variances[0]));
  }
  return thicknesses.length > 0 ? max(1.3 * median(thicknesses), 0.002) : Infinity;
}

/** Covers the flat parts of a cloud with patches, as large as stay flat within the noise. Foliage and walkers get none. */
export function findPlanes(points: Float32Array, range: number, noise: number): PlaneMap {
  const finder = new PatchFinder(points, noise);
  for (const share of CELL_SHARES) {
    const cells = new Cells(points, finder.planeOf, share * range);
    const fullestFirst = [...cells.numbers.values()].sort((a, b) => cells.members(b).length - cells.members(a).length);
    for (const cell of fullestFirst) finder.claim(cells, cell);
  }
  return finder;
}
