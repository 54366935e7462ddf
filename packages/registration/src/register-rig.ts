import type { Compute } from '@rigcal/compute';
import {
  thinReturns,
  type Calibration,
  type Estimate,
  type Hint,
  type LidarData,
  type Returns,
  type Track,
} from '@rigcal/estimation';
import { AXES, jackknives, type Scales } from '@rigcal/evidence';
import { IDENTITY, invertDefinite, range, skew } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { MapFit } from './map-fit';
import { buildReferenceMap, type ReferenceMap } from './reference-map';
import { FIT_RETURNS, registerLidar } from './register-lidar';

export interface LidarRig {
  readonly method: 'map' | 'snapshot';
  readonly limits: Scales;
  /** Its track is the best trajectory known, not its odometry. */
  readonly reference: { readonly returns: Returns; readonly track: Track };
  readonly lidars: readonly { readonly data: LidarData; readonly hint: Hint }[];
}

/**
 * A bias of the reference's own lasers bends the map, and no division of another LiDAR's returns can show it. Placing
 * the reference in its own map without each group of its lasers does.
 */
async function mapCovariance(compute: Compute, reference: ReferenceMap): Promise<Matrix> {
  const anchor = { start: { mount: IDENTITY, timeOffset: 0, timeDrift: 0 }, hint: { timeOffset: 0, fixed: [] } };
  using fit = new MapFit(compute, reference, thinReturns(reference.returns, FIT_RETURNS / 2), reference.track, anchor);
  const { information, groupings } = await fit.examine();
  const [beams] = jackknives({ information, groupings: groupings.filter(({ over }) => over === 'beam') });
  const marginal = invertDefinite(information).diag();
  return Matrix.diag(range(AXES.length).map((axis) => Math.max(0, (beams?.std[axis] ?? 0) ** 2 - marginal[axis])));
}

/** Carries an uncertainty of the reference's pose over to a sensor that is some way off. */
function atSensor(covariance: Matrix, { mount }: Calibration): Matrix {
  const lever = Matrix.eye(AXES.length).setSubMatrix(Matrix.from1DArray(3, 3, skew(mount.translation)).neg(), 0, 3);
  return lever.mmul(covariance).mmul(lever.transpose());
}

/** Places every LiDAR against the reference. */
export async function registerRig(
  compute: Compute,
  { method, limits, reference, lidars }: LidarRig,
): Promise<Estimate[]> {
  using map = await buildReferenceMap(compute, reference.returns, reference.track);
  const covariance = await mapCovariance(compute, map);
  const estimates: Estimate[] = [];
  for (const { data, hint } of lidars) {
    estimates.push(
      await registerLidar(compute, map, data, {
        method,
        limits,
        hint,
        inherited: (calibration) => atSensor(covariance, calibration),
      }),
    );
  }
  return estimates;
}
