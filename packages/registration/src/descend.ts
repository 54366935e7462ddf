import {
  MOUNT_UNKNOWNS,
  WEIGHTED_VARIANCE,
  type Cloud,
  type Compute,
  type Gate,
  type MatchSums,
  type SurfaceMap,
} from '@rigcal/compute';
import { nudgeCalibration, type Calibration } from '@rigcal/estimation';
import { gaussNewtonStep, type Block } from '@rigcal/evidence';
import { Matrix } from 'ml-matrix';
import type { ReferenceMap } from './reference-map';

/** The variance of a residual of full weight. */
export const unitVariance = ({ squares, inliers }: MatchSums): number =>
  Math.max(squares / Math.max(inliers, 1) / WEIGHTED_VARIANCE, 1e-10);

/** Sums in f32 leave a singular matrix slightly indefinite. This share of its diagonal stands clear of that. */
const ROUNDING = 4e-6;

export function blockOf({ hessian, gradient }: MatchSums, variance: number): Block {
  const information = Matrix.from1DArray(MOUNT_UNKNOWNS, MOUNT_UNKNOWNS, hessian).div(variance);
  for (let k = 0; k < MOUNT_UNKNOWNS; k++) information.set(k, k, information.get(k, k) * (1 + ROUNDING));
  return { information, gradient: Array.from(gradient, (value) => value / variance) };
}

export const gateFor = (map: SurfaceMap, cutoff: number): Gate => ({
  cutoff,
  reach: Math.min(map.radius, map.radius / 4 + cutoff),
});

/** Keeps one rough step within a few decimetres, degrees and hundredths of a second, and leaves the drift alone. */
const DAMPING = [0.1, 0.1, 0.1, 0.03, 0.03, 0.03, 0.01, 1e-9].map((spread) => 1 / spread ** 2);

interface Descent {
  readonly calibration: Calibration;
  /** From before the last step. */
  readonly sums: MatchSums;
}

export interface Stage {
  readonly map: SurfaceMap;
  readonly cutoffs: readonly number[];
}

/** Takes many starts down together, one Gauss-Newton step for each cutoff, each step a single batch. */
export async function descend(
  compute: Compute,
  { path }: ReferenceMap,
  returns: Cloud,
  starts: readonly Calibration[],
  { map, cutoffs }: Stage,
): Promise<Descent[]> {
  let calibrations = starts;
  let sums: MatchSums[] = [];
  for (const cutoff of cutoffs) {
    const trials = calibrations.map((calibration) => ({ ...calibration, first: 0, count: returns.count }));
    const found = (sums = await compute.matchMounts(map, returns, path, trials, gateFor(map, cutoff)));
    calibrations = calibrations.map((calibration, index) => {
      const { information, gradient } = blockOf(found[index], unitVariance(found[index]));
      return nudgeCalibration(
        calibration,
        gaussNewtonStep({ information: information.add(Matrix.diag(DAMPING)), gradient }),
      );
    });
  }
  return calibrations.map((calibration, index) => ({ calibration, sums: sums[index] }));
}
