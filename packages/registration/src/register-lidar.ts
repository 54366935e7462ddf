import { noiseOf, type Compute, type MatchSums } from '@rigcal/compute';
import {
  afterBlock,
  conclude,
  lidarWithin,
  noEstimate,
  presumedOffset,
  searchClock,
  thinReturns,
} from '@rigcal/estimation';
import type { Calibration, Estimate, Hint, LidarData } from '@rigcal/estimation';
import { findMove, gatherEvidence, type Evidence, type Scales } from '@rigcal/evidence';
import { invertDefinite } from '@rigcal/geometry';
import type { Matrix } from 'ml-matrix';
import { findStart } from './find-start';
import { MapFit } from './map-fit';
import type { ReferenceMap } from './reference-map';

export const FIT_RETURNS = 100_000;
const LEAST_INLIERS = 200;
/** A knock must leave this many seconds to calibrate from. */
const LEAST_SPAN = 2;
/** What good LiDARs show on real surfaces: their noise in metres, and the share of matches that miss their plane. */
const ORDINARY = { noise: 0.025, misses: 0.1 };

export interface Registration {
  readonly method: 'map' | 'snapshot';
  readonly limits: Scales;
  readonly hint: Hint;
  /** The covariance that the map's own errors give a sensor mounted thus. */
  inherited(calibration: Calibration): Matrix;
}

const misfitOf = (total: MatchSums): Evidence['misfit'] => ({
  plane: noiseOf(total) / ORDINARY.noise,
  stray: (1 - total.inliers / total.matched) / ORDINARY.misses,
});

/** Places one LiDAR in the reference's map: its mount and clock, with the evidence for them. */
export async function registerLidar(
  compute: Compute,
  reference: ReferenceMap,
  whole: LidarData,
  registration: Registration,
): Promise<Estimate> {
  const { hint, limits, method } = registration;
  const unseen = noEstimate(
    hint,
    'It sees too little of what the reference LiDAR sees. Turn the rig through a full circle while recording.',
  );
  const timeOffset =
    searchClock(reference.track, whole.track, hint.timeOffset) ??
    presumedOffset(reference.track, whole.track, hint.timeOffset);
  const lidar = reference.still
    ? whole
    : lidarWithin(whole, { from: reference.track.from - timeOffset, to: reference.track.to - timeOffset });
  const start =
    lidar.returns.beams.length >= LEAST_INLIERS && (await findStart(compute, reference, lidar, timeOffset, hint.mount));
  if (!start) return unseen;
  using fit = new MapFit(compute, reference, thinReturns(lidar.returns, FIT_RETURNS), lidar.track, {
    start: start.calibration,
    hint,
  });
  await fit.converge();

  const history = reference.still ? undefined : await fit.overTime();
  const knock = history && findMove(history.blocks, history.inlierShares);
  if (knock !== undefined) {
    const after = { from: afterBlock(knock, lidar.track), to: lidar.track.to };
    if (after.to - after.from < LEAST_SPAN)
      return noEstimate(hint, 'Its mount did not hold still to the end of the recording. Fasten it and record again.');
    return {
      movedAt: after.from,
      ...(await registerLidar(compute, reference, lidarWithin(lidar, after), registration)),
    };
  }

  const examined = await fit.examine();
  if (examined.total.inliers < LEAST_INLIERS) return unseen;
  const evidence: Evidence = {
    method,
    limits,
    fixed: [...hint.fixed],
    ...(await gatherEvidence(examined, limits, hint.fixed)),
    inherited_covariance: registration.inherited(fit.calibration).to1DArray(),
    rounds: fit.rounds,
    misfit: misfitOf(examined.total),
    search: start.search,
  };
  return conclude(fit.calibration, Math.sqrt(invertDefinite(examined.information).get(7, 7)), evidence, hint);
}
