import { enterStage, noiseOf, type Compute, type MatchSums } from '@rigcal/compute';
import { afterBlock, driftStd, hinted, lidarWithin, thinReturns } from '@rigcal/estimation';
import type { Calibration, Finding, Hint, LidarData } from '@rigcal/estimation';
import { faintStepStd, findMove, gatherEvidence, type Evidence, type Scales } from '@rigcal/evidence';
import { findStart } from './find-start';
import { inheritedCovariance, reorigin, type Host } from './host';
import { MapFit } from './map-fit';

const FIT_RETURNS = 50_000;
const LEAST_INLIERS = 200;
/** Seconds of data that a fit needs. */
const LEAST_SPAN = { still: 0.45, moving: 2 };
/** Blocks of time must hold whole sweeps before they can be compared. */
const LEAST_WATCHED = 1.8;
/** What good LiDARs show on real surfaces: their noise in metres, and the share of matches that miss their plane. */
const ORDINARY = { noise: 0.018, misses: 0.1 };

export interface Registration {
  readonly method: 'map' | 'snapshot';
  readonly limits: Scales;
  readonly hint: Hint;
  /** Roughly right. */
  readonly timeOffset: number;
  /** Where to start, if that is known well enough to need no search. */
  readonly start?: Calibration;
}

/** Why a LiDAR could not be fitted at all. */
export type Obstacle = 'unseen' | 'brief' | 'loose';

const misfitOf = (total: MatchSums): Evidence['misfit'] => ({
  plane: noiseOf(total) / ORDINARY.noise,
  stray: (1 - total.inliers / total.matched) / ORDINARY.misses,
});

/** Places one LiDAR in a host's map: its mount and clock, with the evidence for them. */
export async function registerLidar(
  compute: Compute,
  host: Host,
  lidar: LidarData,
  registration: Registration,
): Promise<Finding | Obstacle> {
  const { limits, method, timeOffset } = registration;
  const guess = reorigin(host, hinted(registration.hint), -1).mount;
  const hint = { ...registration.hint, mount: guess };
  const span = lidar.track.to - lidar.track.from;
  if (method === 'map' && span < LEAST_SPAN[host.map.still ? 'still' : 'moving']) return 'brief';
  if (lidar.returns.beams.length < LEAST_INLIERS) return 'unseen';
  const start = registration.start
    ? { calibration: reorigin(host, registration.start, -1), search: undefined }
    : await findStart(compute, host.map, lidar, timeOffset, registration.hint.mount && guess);
  if (!start) return 'unseen';
  enterStage('map fits');
  using fit = await MapFit.of(compute, host.map, thinReturns(lidar.returns, FIT_RETURNS), lidar.track, {
    start: start.calibration,
    hint,
  });
  await fit.converge();
  const examined = await fit.examine();
  if (examined.total.inliers < LEAST_INLIERS) return 'unseen';

  const overTime = span < LEAST_WATCHED ? [] : examined.overTime;
  const knock = findMove(overTime, examined.inlierShares);
  if (knock !== undefined) {
    const after = { from: afterBlock(knock, lidar.track), to: lidar.track.to };
    const since = await registerLidar(compute, host, lidarWithin(lidar, after), registration);
    return typeof since === 'string' ? 'loose' : { movedAt: after.from, ...since };
  }

  const evidence: Evidence = {
    method,
    limits,
    fixed: [...hint.fixed],
    ...(await gatherEvidence(examined, limits, hint.fixed)),
    inherited_covariance: inheritedCovariance(host, fit.calibration),
    rounds: fit.rounds,
    misfit: misfitOf(examined.total),
    search: start.search,
  };
  return {
    calibration: reorigin(host, fit.calibration, 1),
    driftStd: driftStd(examined.information),
    stepStd: faintStepStd(examined.information, overTime),
    evidence,
  };
}
