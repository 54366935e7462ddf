import { enterStage, type Compute } from '@rigcal/compute';
import { thinReturns, type LidarData } from '@rigcal/estimation';
import type { Scales } from '@rigcal/evidence';
import { clamp, median } from '@rigcal/geometry';
import { imuTerms, type Imu } from './imu-terms';
import type { Problem } from './linearize';
import { minimise } from './minimise';
import type { Model } from './model';
import { converge, type Converged } from './rounds';
import { knotSpacingFor, splineThrough } from './trajectory';

const RETURNS = { perSecond: 4000, least: 60_000, most: 240_000 };
/** Odometry gives the middle of each sweep, so the returns reach this many seconds beyond its track. */
export const HALF_SWEEP = 0.05;
/** Odometry's error beyond what it reports, in metres and radians. */
const ODOMETRY_ERROR = [0.01, 0.01, 0.01, 0.003, 0.003, 0.003];
/** While the start is rough, the IMUs are trusted this many times less than their own noise allows. */
const FIRST_DISTRUST = 5;

const problemAt = (model: Model, imus: readonly Imu[]): Problem => ({
  imus: imus.map((imu, index) => imuTerms(model.spline, model.imus[index], imu)),
  anchors: imus.map(({ start, hint }) => ({ start: start.calibration, hint })),
  fixes: [],
});

/** A first fit to odometry's poses. It is cheap, and sharpens the trajectory before any plane is sought. */
async function fitToOdometry({ track, fixes: reported }: LidarData, imus: readonly Imu[]): Promise<Model> {
  const intervals = imus.map(({ samples }) =>
    median(samples.slice(1).map(({ time }, index) => time - samples[index].time)),
  );
  enterStage('spline fits');
  const spline = splineThrough(
    track,
    { from: track.from - HALF_SWEEP, to: track.to + HALF_SWEEP },
    knotSpacingFor(intervals),
  );
  const start = { spline, imus: imus.map((imu) => imu.start), lidars: [], planes: [] };
  if (imus.length === 0) return start;
  const fixes = reported.map((fix) => ({ ...fix, stds: fix.stds.map((std, k) => Math.hypot(std, ODOMETRY_ERROR[k])) }));
  const problem = problemAt(start, imus);
  const wary = problem.imus.map(({ samples }, index) => {
    const noise = imus[index].ownNoise.map((std) => FIRST_DISTRUST * std);
    return { samples, noise, scatter: noise };
  });
  const rough = await minimise(start, { ...problem, imus: wary, fixes }, 2, 100);
  return (await minimise(rough.model, { ...problemAt(rough.model, imus), fixes }, 6, 100)).model;
}

/** One spline, fitted to the reference's returns and all the IMUs. */
export async function fitImus(
  compute: Compute,
  reference: LidarData,
  imus: readonly Imu[],
  limits: Scales,
): Promise<Converged> {
  const { track, returns } = reference;
  const wanted = Math.round(clamp(RETURNS.perSecond * (track.to - track.from), RETURNS.least, RETURNS.most));
  const clouds = [thinReturns(returns, wanted)];
  return converge(compute, await fitToOdometry(reference, imus), {
    clouds,
    limits,
    problemAt: (model) => problemAt(model, imus),
  });
}
