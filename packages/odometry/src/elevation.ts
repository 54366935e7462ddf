import { CUTOFF_STDS, type MapMatches } from '@rigcal/compute';
import { DEGREE, range, rotate, toMatrix, type Pose, type Vec3 } from '@rigcal/geometry';
import { SHARED_ERROR } from './align-sweep';
import { addOuter, diagonal, inverse, N, times, zeros } from './square';

/** How far off a LiDAR's beams may be. */
const FIRST_STD = 0.2 * DEGREE;
/** Doubt that is added at each step, so that no one sweep settles the angle for good. */
const STEP_STD = 0.02 * DEGREE;
/** So many of the sweeps last mapped stand for the whole map. */
const VIEWS = 8;
/** The angle's unknown follows the six of the pose. */
const ANGLE = 6;

/** Where a sweep was taken, and by what angle it was raised. */
interface View {
  readonly centre: Vec3;
  readonly up: Vec3;
  readonly angle: number;
}

/** Returns that were already raised, with their planes in the map. */
export interface MatchedSweep {
  readonly points: Float32Array;
  readonly matches: MapMatches;
  readonly noise: number;
  readonly range: number;
}

/** How fast raising its beam moves the return at (x, y, z) from the sensor along the normal at `planes[at]`. */
function liftOf(x: number, y: number, z: number, up: Vec3, planes: Float32Array, at: number): number {
  const nx = planes[at], ny = planes[at + 1], nz = planes[at + 2]; // prettier-ignore
  const height = x * up[0] + y * up[1] + z * up[2];
  const squared = x * x + y * y + z * z;
  const lift = (nx * up[0] + ny * up[1] + nz * up[2]) * squared - height * (nx * x + ny * y + nz * z);
  return lift / Math.sqrt(Math.max(squared - height * height, 1e-6));
}

/**
 * A LiDAR whose beams all point a little off sees flat ground as a cone, and its odometry then curves up or down.
 * The map is made of the same cones, so the angle shows only in how a sweep's differs from those mapped elsewhere.
 */
export class Elevation {
  angle = 0;
  private variance = FIRST_STD ** 2;
  private readonly views: View[] = [];

  /** Raises every beam by the angle, in place. */
  raise(points: Float32Array): Float32Array {
    const { angle } = this;
    for (let at = 0; at < points.length && angle !== 0; at += 4) {
      const level = Math.sqrt(points[at] * points[at] + points[at + 1] * points[at + 1]);
      const shrink = 1 - (angle * points[at + 2]) / (level || 1);
      points[at] *= shrink;
      points[at + 1] *= shrink;
      points[at + 2] += angle * level;
    }
    return points;
  }

  /** Notes a sweep that went into the map, and learns from how it met the map before that. */
  update(pose: Pose, matched?: MatchedSweep): void {
    const view = { centre: pose.translation, up: rotate(pose.rotation, [0, 0, 1]), angle: this.angle };
    if (matched && this.views.length > 0) this.refine(view, toMatrix(pose.rotation), matched);
    if (this.views.push(view) > VIEWS) this.views.shift();
  }

  // prettier-ignore
  private refine({ centre, up }: View, m: ArrayLike<number>, { points, matches: { planes }, noise, range: reach }: MatchedSweep): void {
    const information = diagonal(range(N).map((i) => (i === ANGLE ? 1 / this.variance : 1)));
    const descent = zeros(N), row = zeros(N);
    for (let at = 0; at < points.length; at += 4) {
      const distance = planes[at + 3], closeness = 1 - (distance / (CUTOFF_STDS * noise)) ** 2;
      if (distance === 0 || closeness <= 0) continue;
      const px = points[at], py = points[at + 1], pz = points[at + 2], nx = planes[at], ny = planes[at + 1], nz = planes[at + 2];
      const x = m[0] * px + m[1] * py + m[2] * pz, y = m[3] * px + m[4] * py + m[5] * pz, z = m[6] * px + m[7] * py + m[8] * pz;
      let shares = 0, mapLift = 0, mapShift = 0;
      for (const view of this.views) {
        const vx = x + centre[0] - view.centre[0], vy = y + centre[1] - view.centre[1], vz = z + centre[2] - view.centre[2];
        // Nearer views gave more of the map's returns here.
        const far = reach * reach + vx * vx + vy * vy + vz * vz, share = 1 / (far * far);
        const lift = share * liftOf(vx, vy, vz, view.up, planes, at);
        shares += share;
        mapLift += lift;
        mapShift += lift * (view.angle - this.angle);
      }
      row[0] = nx; row[1] = ny; row[2] = nz;
      row[3] = y * nz - z * ny; row[4] = z * nx - x * nz; row[5] = x * ny - y * nx;
      row[ANGLE] = liftOf(x, y, z, up, planes, at) - mapLift / shares;
      const weight = (closeness / (SHARED_ERROR * noise)) ** 2;
      addOuter(information, weight, row, ANGLE + 1);
      for (let i = 0; i <= ANGLE; i++) descent[i] -= weight * (distance + mapShift / shares) * row[i];
    }
    const covariance = inverse(information);
    this.angle += times(covariance, descent)[ANGLE];
    this.variance = Math.min(FIRST_STD ** 2, covariance[(N + 1) * ANGLE] + STEP_STD ** 2);
  }
}
