import { clamp, dot, leastBy, median, quantile, Scatter, vec3At, type Vec3 } from '@rigcal/geometry';
import { Cells } from './cells';
import { LEAST_POINTS } from './find-planes';

/** What a LiDAR's noise on a flat surface may be, in metres. */
const NOISE = { least: 0.002, most: 0.035 };
const PARALLEL = 0.9;
const LEAST_CELLS = 5;
const DIRECTION_TRIALS = 20;

interface FlatCell {
  readonly normal: Vec3;
  readonly thickness: number;
}

function flatCells(points: Float32Array, size: number): FlatCell[] {
  const scatter = new Scatter();
  return new Cells(points, size).filled(LEAST_POINTS).flatMap((members) => {
    scatter.clear();
    for (const index of members) scatter.add(points[4 * index], points[4 * index + 1], points[4 * index + 2], 1);
    scatter.solve();
    const [thin, narrow, wide] = scatter.variances;
    return thin < 0.1 * narrow && narrow > 0.02 * wide
      ? [{ normal: vec3At(scatter.normal), thickness: Math.sqrt(thin) }]
      : [];
  });
}

/** The cells that face the commonest way, and the rest. */
function byDirection(cells: readonly FlatCell[]): FlatCell[][] {
  const splitBy = ({ normal }: FlatCell) =>
    [true, false].map((parallel) => cells.filter((cell) => Math.abs(dot(cell.normal, normal)) > PARALLEL === parallel));
  const step = Math.ceil(cells.length / DIRECTION_TRIALS);
  return leastBy(cells.filter((_, index) => index % step === 0).map(splitBy), ([, rest]) => rest.length);
}

/**
 * How thick the flatter surfaces are: the sensor's noise and the trajectory's error together. Noise lies along the
 * rays, so open ground shows little of it and must not speak for the walls.
 */
export function surfaceNoise(points: Float32Array, range: number): number {
  const cells = flatCells(points, range / 8);
  if (cells.length < 2 * LEAST_CELLS) return NOISE.most;
  const thicknesses = (some: readonly FlatCell[]) => some.map(({ thickness }) => thickness);
  const typical = Math.max(
    ...byDirection(cells)
      .filter(({ length }) => length >= LEAST_CELLS)
      .map((group) => median(thicknesses(group))),
  );
  // Among hedges and kerbs the typical cell is rough. Only if the flattest are thick too is the trajectory to blame.
  return clamp(1.2 * typical, NOISE.least, Math.max(NOISE.most, 2 * quantile(thicknesses(cells), 0.1)));
}
