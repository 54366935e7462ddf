import { PLANE_SUMS } from '@rigcal/compute';
import { BandCholesky, borderedBand, range, type BorderedBand } from '@rigcal/geometry';
import type { Linearization } from './linearize';
import type { Step } from './model';
import { inner, plus } from './vectors';

/**
 * Moving the trajectory and every plane together changes no residual. This much damping of the planes picks one of
 * those equal answers, and stands clear of f32's rounding.
 */
const GAUGE_DAMPING = 1e-4;
const MOST_ITERATIONS = 80;

/** The planes' 3 × 3 blocks, as a band. */
function planeMatrix(planeSums: Float64Array): BorderedBand {
  const count = planeSums.length / PLANE_SUMS;
  const matrix = borderedBand(3 * count, 3, 0);
  for (let plane = 0; plane < count; plane++) {
    for (let row = 0, at = PLANE_SUMS * plane; row < 3; row++) {
      for (let column = 0; column <= row; column++) {
        // The constant keeps a plane that has lost all its points where it is.
        const value = row === column ? planeSums[at++] * (1 + GAUGE_DAMPING) + 1 : planeSums[at++];
        matrix.band[3 * (3 * plane + row) + 2 - (row - column)] = value;
      }
    }
  }
  return matrix;
}

export const planeGradient = (planeSums: Float64Array): Float64Array =>
  new Float64Array((3 * planeSums.length) / PLANE_SUMS).map(
    (_, i) => planeSums[PLANE_SUMS * Math.floor(i / 3) + 6 + (i % 3)],
  );

/**
 * Solves the normal equations of the rig and the planes together. The rig's unknowns are eliminated through the
 * band's Cholesky factor, and conjugate gradients solve what is left for the planes. Stopping at once would give the
 * answer for a frozen map, which is too sure of itself.
 */
export class JointSolver {
  private constructor(
    private readonly system: Linearization,
    private readonly rig: BandCholesky,
    private readonly planes: BandCholesky,
  ) {}

  static of(system: Linearization, damping: number): JointSolver | undefined {
    const [rig, planes] = [BandCholesky.of(system.matrix, damping), BandCholesky.of(planeMatrix(system.planeSums))];
    return rig && planes && new JointSolver(system, rig, planes);
  }

  /** The stds of some consecutive unknowns if the planes were known: a little too small, and far quicker to find. */
  frozenMapStds(first: number, count: number): number[] {
    return range(count).map((k) =>
      Math.sqrt(this.rig.solve(this.system.gradient.map((_, i) => Number(i === first + k)))[first + k]),
    );
  }

  /** Stops when the last few iterations have each added under `tolerance` of rightᵀ · step. */
  async solve(right: Step, tolerance: number): Promise<Step> {
    const { coupling } = this.system;
    let rig = this.rig.solve(right.rig);
    let planes: Float64Array = new Float64Array(right.planes.length);
    if (!coupling) return { rig, planes };

    let residual = plus(right.planes, await coupling.toPlanes(rig), -1);
    let direction = this.planes.solve(residual);
    // The planes' matrix times the direction follows the same recurrence as the direction, so is never multiplied out.
    let stiffness = residual;
    let size = inner(residual, direction);
    let gained = inner(right.rig, rig);
    for (let iteration = 0, quiet = 0; iteration < MOST_ITERATIONS && quiet < 2 && size > 0; iteration++) {
      const response = this.rig.solve(await coupling.toRig(direction));
      const product = plus(stiffness, await coupling.toPlanes(response), -1);
      const length = size / inner(direction, product);
      if (!(length > 0)) break;
      planes = plus(planes, direction, length);
      rig = plus(rig, response, -length);
      residual = plus(residual, product, -length);
      gained += length * size;
      quiet = length * size < tolerance * gained ? quiet + 1 : 0;
      const preconditioned = this.planes.solve(residual);
      const next = inner(residual, preconditioned);
      direction = plus(preconditioned, direction, next / size);
      stiffness = plus(residual, stiffness, next / size);
      size = next;
    }
    return { rig, planes };
  }
}
