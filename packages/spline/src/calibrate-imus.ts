import { enterStage, type Compute } from '@rigcal/compute';
import {
  afterBlock,
  conclude,
  isStill,
  noEstimate,
  thinReturns,
  turnsUnevenly,
  withOpenClock,
  withoutBody,
} from '@rigcal/estimation';
import type { Estimate, Hint, ImuSample, LidarData, Track } from '@rigcal/estimation';
import { findMove, gatherEvidence, LOOSE, type Evidence, type Scales } from '@rigcal/evidence';
import { clamp, mean, median, splinePose, vec3At } from '@rigcal/geometry';
import { examineImu, type ImuFit } from './examine-imu';
import { imuMisfit, imuTerms, prepareImu, type Imu } from './imu-terms';
import type { Problem } from './linearize';
import { minimise } from './minimise';
import type { Model } from './model';
import { converge, type Converged } from './rounds';
import { knotSpacingFor, splineThrough } from './trajectory';

const RETURNS = { perSecond: 4000, least: 60_000, most: 240_000 };
/** Odometry gives the middle of each sweep, so the returns reach this many seconds beyond its track. */
const HALF_SWEEP = 0.05;
/** Odometry's error beyond what it reports, in metres and radians. */
const ODOMETRY_ERROR = [0.01, 0.01, 0.01, 0.003, 0.003, 0.003];
/** While the start is rough, the IMUs are trusted this many times less than their own noise allows. */
const FIRST_DISTRUST = 5;
const MOST_KNOCKS = 3;

const REASONS = {
  still: 'The rig did not move while it recorded. Turn it about two axes, back and forth.',
  steady: 'The motion was too steady to place it. Turn the rig about two axes, back and forth.',
  sparse: 'Too few of its samples fall within the time the reference LiDAR recorded.',
  singular: 'The reference LiDAR saw too few flat surfaces to follow the motion.',
};

export interface InertialRig {
  readonly reference: LidarData;
  readonly imus: readonly { readonly samples: readonly ImuSample[]; readonly hint: Hint }[];
  readonly limits: Scales;
}

export interface InertialResult {
  /** The reference LiDAR's refined trajectory. */
  readonly trajectory: Track;
  readonly estimates: Estimate[];
}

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

async function judgeImu(
  { model, rounds, problem }: Converged,
  fit: ImuFit,
  imu: Imu,
  index: number,
  limits: Scales,
): Promise<Estimate> {
  const fitted: Evidence = {
    method: 'spline',
    limits,
    fixed: [...imu.hint.fixed],
    ...(await gatherEvidence(fit, limits, imu.hint.fixed)),
    rounds: rounds.map(({ changes, planeNoise, problem: { imus } }) => ({
      change: changes[index],
      noise: {
        plane: planeNoise[0],
        gyro: mean(imus[index].noise.slice(0, 3)),
        accelerometer: mean(imus[index].noise.slice(3)),
      },
    })),
    misfit: imuMisfit(imu, problem.imus[index]),
  };
  // Under a steady motion the spline follows the IMU's own noise, and that would seem to pin its clock.
  const evidence = imu.clockMatched ? fitted : withOpenClock(fitted);
  const { calibration, biases } = model.imus[index];
  const last = biases[biases.length - 1];
  return conclude(
    { calibration, driftStd: fit.driftStd, evidence, biases: { gyro: vec3At(last), accelerometer: vec3At(last, 3) } },
    imu.hint,
  );
}

/** The time, on the IMU's clock, from which its data is of one mount. */
interface Knock {
  readonly soundFrom: number;
}

/** One fit of all the IMUs. */
async function fitOnce(
  compute: Compute,
  { reference, imus: given, limits }: InertialRig,
): Promise<{ trajectory: Track; outcomes: (Estimate | Knock)[] }> {
  const { track } = reference;
  const prepared = given.map(({ samples, hint }) => prepareImu(track, samples, hint));
  const imus = prepared.filter((imu) => imu !== undefined);
  const wanted = Math.round(clamp(RETURNS.perSecond * (track.to - track.from), RETURNS.least, RETURNS.most));
  const clouds = [thinReturns(reference.returns, wanted)];
  using converged = await converge(compute, await fitToOdometry(reference, imus), {
    clouds,
    limits,
    problemAt: (model) => problemAt(model, imus),
  });

  const { model } = converged;
  const outcomes = [];
  for (const [position, imu] of prepared.entries()) {
    const index = imu ? imus.indexOf(imu) : -1;
    const fit = imu && (await examineImu(converged, index));
    const knock = fit && findMove(fit.groupings[0].blocks, fit.inlierShares);
    if (!fit) outcomes.push(noEstimate(given[position].hint, imu ? REASONS.singular : REASONS.sparse));
    else if (knock === undefined) {
      const estimate = await judgeImu(converged, fit, imu, index, limits);
      // So steady a motion gives no start, and a poor fit from none says nothing against the IMU.
      outcomes.push(
        estimate.verdict === 'fail' && !turnsUnevenly(track) ? noEstimate(imu.hint, REASONS.steady) : estimate,
      );
    } else outcomes.push({ soundFrom: afterBlock(knock, fit.span) - model.imus[index].calibration.timeOffset });
  }
  // Beyond the middles of the outermost sweeps, too few returns hold the spline for other LiDARs to be judged along it.
  return { trajectory: { ...track, poseAt: (time) => splinePose(model.spline, time) }, outcomes };
}

/** Fits one spline to the reference LiDAR and every IMU: their mounts, clocks and biases, with the evidence for them. */
export async function calibrateImus(compute: Compute, rig: InertialRig): Promise<InertialResult> {
  const { track } = rig.reference;
  if (isStill(track)) {
    const trajectory = { ...track, from: track.from - 2 * HALF_SWEEP, to: track.to + 2 * HALF_SWEEP };
    return { trajectory, estimates: rig.imus.map(({ hint }) => noEstimate(hint, REASONS.still)) };
  }
  const reference = { ...rig.reference, returns: withoutBody(rig.reference.returns, track) };
  const movedAt: (number | undefined)[] = rig.imus.map(() => undefined);
  for (let knocks = 0; ; knocks++) {
    const imus = rig.imus.map(({ samples, hint }, index) => ({
      hint,
      samples: samples.filter(({ time }) => time >= (movedAt[index] ?? -Infinity)),
    }));
    const { trajectory, outcomes } = await fitOnce(compute, { ...rig, reference, imus });
    if (knocks === MOST_KNOCKS || outcomes.every((outcome) => !('soundFrom' in outcome))) {
      return {
        trajectory,
        estimates: outcomes.map((outcome, index) =>
          'soundFrom' in outcome ? noEstimate(imus[index].hint, LOOSE) : { ...outcome, movedAt: movedAt[index] },
        ),
      };
    }
    for (const [index, outcome] of outcomes.entries()) if ('soundFrom' in outcome) movedAt[index] = outcome.soundFrom;
  }
}
