import type { Compute } from '@rigcal/compute';
import {
  inReferenceFrame,
  SAME_AS_REFERENCE,
  thinReturns,
  type Calibration,
  type Estimate,
  type Returns,
  type Track,
} from '@rigcal/estimation';
import { AXES, jackknives } from '@rigcal/evidence';
import { add, compose, invertDefinite, NO_ROTATION, range, scale, skew, ZERO, type Vec3 } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { MapFit } from './map-fit';
import { buildReferenceMap, type ReferenceMap } from './reference-map';

const SELF_FIT_RETURNS = 30_000;

/**
 * A LiDAR whose map others are placed in. It has the reference's axes and clock, so that evidence gathered against
 * it needs no turning, but its own origin, from which its rays left.
 */
export interface Host extends Disposable {
  readonly map: ReferenceMap;
  /** In the reference's frame. */
  readonly origin: Vec3;
  /** Of the host's own pose and clock. */
  readonly covariance: Matrix;
}

/**
 * A bias of the host's own lasers bends its map, and no division of another LiDAR's returns can show that. Placing
 * the host in its own map without each group of its lasers does.
 */
async function beamCovariance(compute: Compute, map: ReferenceMap): Promise<Matrix> {
  const anchor = { start: SAME_AS_REFERENCE, hint: { timeOffset: 0, fixed: [] } };
  using fit = await MapFit.of(compute, map, thinReturns(map.returns, SELF_FIT_RETURNS), map.track, anchor);
  const { information, groupings } = await fit.examine();
  const [beams] = jackknives({ information, groupings: groupings.filter(({ over }) => over === 'beam') });
  const marginal = invertDefinite(information).diag();
  return Matrix.diag(range(AXES.length).map((axis) => Math.max(0, (beams?.std[axis] ?? 0) ** 2 - marginal[axis])));
}

export async function referenceHost(compute: Compute, returns: Returns, track: Track): Promise<Host> {
  const map = await buildReferenceMap(compute, returns, track);
  return {
    map,
    origin: ZERO,
    covariance: await beamCovariance(compute, map),
    [Symbol.dispose]: () => map[Symbol.dispose](),
  };
}

/** A LiDAR that has been placed, carried along the reference's trajectory. */
export async function placedHost(
  compute: Compute,
  { track }: ReferenceMap,
  returns: Returns,
  { calibration, covariance }: Estimate,
): Promise<Host> {
  const { rotation, translation: origin } = calibration.mount;
  const turned = inReferenceFrame(returns, { ...calibration, mount: { rotation, translation: ZERO } });
  const poseAt = (time: number) => compose(track.poseAt(time), { rotation: NO_ROTATION, translation: origin });
  const host = await referenceHost(compute, turned, { ...track, poseAt });
  return { ...host, origin, covariance: Matrix.from1DArray(AXES.length, AXES.length, covariance).add(host.covariance) };
}

/** The host's uncertainty, carried over to a sensor that is some way from it. */
export function inheritedCovariance({ covariance }: Host, { mount }: Calibration): number[] {
  const lever = Matrix.eye(AXES.length).setSubMatrix(Matrix.from1DArray(3, 3, skew(mount.translation)).neg(), 0, 3);
  return lever.mmul(covariance).mmul(lever.transpose()).to1DArray();
}

/** From the host's origin to the reference's with a sense of 1, and back with -1. */
export const reorigin = ({ origin }: Host, calibration: Calibration, sense: 1 | -1): Calibration => ({
  ...calibration,
  mount: { ...calibration.mount, translation: add(calibration.mount.translation, scale(origin, sense)) },
});
