import type { Compute } from '@rigcal/compute';
import { isStill, referenceTime, thinReturns, timesWithin, withoutTimes } from '@rigcal/estimation';
import type { Calibration, Hint, Returns, Span, Track, TrackedReturns } from '@rigcal/estimation';
import { jackknives, type Evidence, type Scales } from '@rigcal/evidence';
import { clamp, IDENTITY, invertDefinite } from '@rigcal/geometry';
import { marginalise } from './marginal';
import { converge } from './rounds';
import { splineThrough } from './trajectory';

const RETURNS = { perSecond: 2000, least: 50_000, most: 120_000 };
/** The given trajectory only holds the spline where no LiDAR does; it must not pass for a measurement. */
const LOOSELY = [0.1, 0.1, 0.1, 0.03, 0.03, 0.03];
const FIRMLY = LOOSELY.map(() => 1e-6);
/** At a standstill one segment, pinned, stands for the trajectory. */
const STANDSTILL: Track = { from: -0.2, to: 0.2, poseAt: () => IDENTITY };

/** On the reference's clock, to within a sweep. */
const spanOf = ({ points }: Returns, calibration: Calibration): Span => ({
  from: referenceTime(calibration, points[3]),
  to: referenceTime(calibration, points[points.length - 1]),
});

interface PlacedRig {
  readonly reference: TrackedReturns;
  readonly lidars: readonly { readonly returns: Returns; readonly start: Calibration; readonly hint: Hint }[];
  readonly limits: Scales;
}

export interface Refinement {
  readonly calibration: Calibration;
  readonly driftStd: number;
  readonly evidence: Pick<Evidence, 'marginal_covariance' | 'jackknife' | 'rounds'>;
}

/**
 * Adjusts the placed LiDARs, the trajectory and the planes together. Against a frozen map, a LiDAR inherits the map's
 * errors unseen: a narrow reference that is a millimetre forward sees a room a millimetre larger, and fits as well.
 */
export async function refineLidars(
  compute: Compute,
  { reference, lidars, limits }: PlacedRig,
): Promise<(Refinement | undefined)[]> {
  const still = isStill(reference.track);
  const track = still ? STANDSTILL : reference.track;
  const wanted = Math.round(clamp(RETURNS.perSecond * (track.to - track.from), RETURNS.least, RETURNS.most));
  const clouds = [reference, ...lidars]
    .map(({ returns }) => thinReturns(returns, wanted))
    .map((returns) => (still ? withoutTimes(returns) : returns));
  const starts = lidars.map(({ start }) => (still ? { ...start, timeOffset: 0, timeDrift: 0 } : start));
  const problem = {
    imus: [],
    anchors: lidars.map(({ hint }, index) => ({
      start: { ...starts[index], timeDrift: 0 },
      hint: still ? { ...hint, timeOffset: 0 } : hint,
    })),
    fixes: timesWithin(track, 0.1).map((time) => ({ time, pose: track.poseAt(time), stds: still ? FIRMLY : LOOSELY })),
  };
  const spline = splineThrough(track, track, still ? track.to - track.from : undefined);
  using converged = await converge(
    compute,
    { spline, imus: [], lidars: starts, planes: [] },
    { clouds, limits, problemAt: () => problem },
  );

  const refined = [];
  for (const [index, { start }] of lidars.entries()) {
    const marginal = await marginalise(converged, index, still ? track : spanOf(clouds[index + 1], start));
    const calibration = converged.model.lidars[index];
    refined.push(
      marginal && {
        calibration: still ? { ...start, mount: calibration.mount } : calibration,
        driftStd: marginal.driftStd,
        evidence: {
          marginal_covariance: invertDefinite(marginal.information).to1DArray(),
          jackknife: jackknives(marginal),
          rounds: converged.rounds.map(({ changes, planeNoise }) => ({
            change: changes[index],
            noise: { plane: planeNoise[index + 1] },
          })),
        },
      },
    );
  }
  return refined;
}
