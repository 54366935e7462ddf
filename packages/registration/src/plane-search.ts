import {
  compose,
  expRotation,
  invert,
  range,
  rotationBetween,
  scramble,
  transform,
  type Pose,
  type Vec3,
} from '@rigcal/geometry';
import { heightAbove, type MainPlane, type Outline } from './main-planes';

/** How far apart two sensors may be, in metres, along each axis. */
const FARTHEST = 4;
const CLOSE = 0.75;
const HEADINGS = 120;
const VOTERS = 120;
const PEAKS_PER_PAIR = 4;
/** Peaks fewer headings apart than this, and fewer cells, are one. */
const PEAK_WIDTH = { headings: 3, cells: 3 };
/** The grid covers this many cells each way from the reference, and this many layers up from the plane. */
export const GRID_REACH = 56;
const LAYERS = 16;

/** Puts the plane at z = 0 with the sensor straight above the origin. */
const standOn = ({ normal, height }: MainPlane): Pose => ({
  rotation: rotationBetween(normal, [0, 0, 1]),
  translation: [0, 0, height],
});

/** What stands on a plane, as seen from above it. */
const standing = ({ points }: Outline, plane: MainPlane, cell: number): Vec3[] =>
  points
    .filter((point) => heightAbove(plane, point) > cell / 2 && heightAbove(plane, point) < (LAYERS - 1) * cell)
    .map((point) => transform(standOn(plane), point));

class Occupancy {
  readonly shifts: number;
  private readonly width: number;
  private readonly cells: Uint8Array;

  constructor(
    points: readonly Vec3[],
    private readonly cell: number,
  ) {
    this.shifts = Math.ceil(FARTHEST / cell);
    const width = (this.width = 2 * (GRID_REACH + this.shifts + 2));
    this.cells = new Uint8Array(width * width * (LAYERS + 1));
    for (const [x, y, z] of points) {
      const at = this.indexOf(x, y, z);
      for (const beside of [-1, 1, -width, width, width * width]) this.cells[at + beside] ||= 1;
      this.cells[at] = 2;
    }
  }

  private indexOf(x: number, y: number, z: number): number {
    const { cell, width } = this;
    return Math.round(x / cell) + width / 2 + width * (Math.round(y / cell) + width / 2 + width * Math.floor(z / cell));
  }

  /** For each shift in the plane, how many of the points, turned by `heading`, land on something. */
  votes(points: readonly Vec3[], heading: number): Int32Array {
    const { shifts, width, cells } = this;
    const side = 2 * shifts + 1;
    const votes = new Int32Array(side * side);
    const [cosine, sine] = [Math.cos(heading), Math.sin(heading)];
    for (const [x, y, z] of points) {
      const corner = this.indexOf(cosine * x - sine * y, sine * x + cosine * y, z) - shifts * (width + 1);
      for (let row = 0; row < side; row++) {
        for (let column = 0; column < side; column++)
          votes[row * side + column] += cells[corner + row * width + column];
      }
    }
    return votes;
  }
}

interface Peak {
  readonly heading: number;
  readonly x: number;
  readonly y: number;
  readonly votes: number;
}

/** Of equal shifts the shortest wins, so a direction that nothing pins down stays near zero. */
function bestShift(votes: Int32Array, shifts: number, within: number, heading: number): Peak {
  let best = { heading, x: 0, y: 0, votes: -1 };
  for (let y = -within; y <= within; y++) {
    for (let x = -within; x <= within; x++) {
      const merit = votes[(y + shifts) * (2 * shifts + 1) + x + shifts] - (x * x + y * y) / (4 * shifts * shifts);
      if (merit > best.votes) best = { heading, x, y, votes: merit };
    }
  }
  return best;
}

function strongest(peaks: readonly Peak[]): Peak[] {
  const near = (a: Peak, b: Peak) =>
    Math.min(Math.abs(a.heading - b.heading), HEADINGS - Math.abs(a.heading - b.heading)) <= PEAK_WIDTH.headings &&
    Math.hypot(a.x - b.x, a.y - b.y) <= PEAK_WIDTH.cells;
  return peaks
    .toSorted((a, b) => b.votes - a.votes)
    .reduce<Peak[]>(
      (kept, peak) =>
        kept.length < PEAKS_PER_PAIR && !kept.some((other) => near(peak, other)) ? [...kept, peak] : kept,
      [],
    );
}

/** Most sensors sit close together, so close shifts get peaks of their own, which far ones cannot outvote. */
function strongestPeaks(grid: Occupancy, voters: readonly Vec3[]): Peak[] {
  const { shifts } = grid;
  const tallies = range(HEADINGS).map((heading) => grid.votes(voters, (2 * Math.PI * heading) / HEADINGS));
  return [Math.ceil((shifts * CLOSE) / FARTHEST), shifts].flatMap((within) =>
    strongest(tallies.map((votes, heading) => bestShift(votes, shifts, within, heading))),
  );
}

/**
 * Mounts worth trying when nothing is known. Laying one of the sensor's main planes on one of the reference's leaves
 * a heading and a shift in the plane, and whatever stands on the planes votes on all of those.
 */
export function searchMounts(reference: Outline, sensor: Outline, cell: number): Pose[] {
  return reference.planes.flatMap((target) => {
    const grid = new Occupancy(standing(reference, target, cell), cell);
    return sensor.planes
      .filter(({ height }) => Math.abs(height - target.height) < FARTHEST)
      .flatMap((source) => {
        const candidates = standing(sensor, source, cell);
        const voters = candidates.filter((_, index) => scramble(index) * candidates.length < VOTERS);
        return strongestPeaks(grid, voters).map(({ heading, x, y }) => {
          const slide: Pose = {
            rotation: expRotation([0, 0, (2 * Math.PI * heading) / HEADINGS]),
            translation: [x * cell, y * cell, 0],
          };
          return compose(invert(standOn(target)), compose(slide, standOn(source)));
        });
      });
  });
}
