import type { Compute } from '@rigcal/compute';
import {
  calibrationError,
  conclude,
  isStill,
  noEstimate,
  rangeQuantile,
  referenceTime,
  thinReturns,
  type ImuSample,
} from '@rigcal/estimation';
import type { Estimate, Hint, LidarData, Track } from '@rigcal/estimation';
import { AXES, gatherEvidence, NEGLIGIBLE_CHANGE, perAxis, type Evidence, type Scales } from '@rigcal/evidence';
import { createSpline, mean, range, robustStd, splineEnd, splinePose, vec3At, type Spline } from '@rigcal/geometry';
import { examineImu } from './examine-imu';
import { averageSamples, ownNoise, signalSpread, type ImuNoise } from './imu-data';
import { imuErrors } from './imu-residuals';
import { startImu } from './imu-start';
import type { ImuState } from './imu-state';
import { JointSolver } from './joint-solver';
import type { ImuTerms } from './linearize';
import { minimise, type Minimum } from './minimise';
import { imuColumn, type Model } from './model';
import { findSurfaces, type Surfaces } from './surfaces';

const KNOT_SPACING = 0.05;
const SAMPLES_PER_KNOT = 4;
const RETURNS = { perSecond: 6000, least: 100_000, most: 300_000 };
const MOST_ROUNDS = 8;
const ODOMETRY_PASSES = 4;
/** The share of an IMU's signal that its model may miss before that counts against the fit. */
const MODEL_ERROR = 0.03;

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

interface Imu {
  readonly index: number;
  readonly hint: Hint;
  readonly samples: readonly ImuSample[];
  readonly own: ImuNoise;
  readonly start: ImuState;
  readonly rounds: Evidence['rounds'];
}

function splineThrough(track: Track, spacing: number): Spline {
  const start = track.from - 0.05;
  const segments = Math.ceil((track.to + 0.05 - start) / spacing);
  return createSpline(
    start,
    spacing,
    range(segments + 3).map((control) => track.poseAt(start + (control - 1) * spacing)),
  );
}

function imuTerms({ spline }: Model, state: ImuState, { samples: all, own, start, hint }: Imu): ImuTerms {
  const samples = all.filter(
    ({ time }) =>
      referenceTime(state.calibration, time) > spline.start &&
      referenceTime(state.calibration, time) < splineEnd(spline),
  );
  const errors = samples.filter((_, index) => index % 3 === 0).map((sample) => imuErrors(spline, state, sample));
  const noise = own.map((least, k) => Math.max(least, robustStd(errors.map((error) => error[k])) || 0));
  return { samples, noise, anchor: { start: start.calibration, hint } };
}

export async function calibrateImus(compute: Compute, rig: InertialRig): Promise<InertialResult> {
  const { reference, limits } = rig;
  const { track } = reference;
  const estimates = rig.imus.map(({ hint }) =>
    noEstimate(hint, 'The rig did not move while it recorded. Turn it about two axes, back and forth.'),
  );
  if (isStill(track)) return { trajectory: { ...track, from: track.from - 0.1, to: track.to + 0.1 }, estimates };
  const imus = rig.imus.flatMap(({ samples: raw, hint }, index): Imu[] => {
    const samples = averageSamples(raw, KNOT_SPACING / SAMPLES_PER_KNOT);
    const start = samples.length > 10 ? startImu(track, samples, hint) : undefined;
    return start ? [{ index, hint, samples, own: ownNoise(samples), start, rounds: [] }] : [];
  });
  let model: Model = { spline: splineThrough(track, KNOT_SPACING), imus: imus.map(({ start }) => start), planes: [] };
  const terms = () => imus.map((imu, index) => imuTerms(model, model.imus[index], imu));

  const { fixes } = reference;
  for (let pass = 0; pass < ODOMETRY_PASSES && imus.length > 0; pass++) {
    ({ model } = await minimise(
      model,
      { imus: terms().map((t, i) => (pass > 0 ? t : { ...t, noise: imus[i].own.map((n) => 5 * n) })), fixes },
      2,
      10,
    ));
    if (process.env.RIGCAL_DEBUG)
      console.error(
        'pass',
        pass,
        performance.now().toFixed(0),
        terms()[0]
          .noise.map((n) => n.toPrecision(2))
          .join(' '),
        calibrationError(model.imus[0].calibration, imus[0].start.calibration)
          .map((v) => v.toFixed(5))
          .join(' '),
      );
  }

  const returns = thinReturns(
    reference.returns,
    Math.round(Math.min(Math.max(RETURNS.perSecond * (track.to - track.from), RETURNS.least), RETURNS.most)),
  );
  const sceneRange = rangeQuantile(returns, 0.8);
  let lastNoise = Infinity;
  for (let round = 0; ; round++) {
    using surfaces: Surfaces = await findSurfaces(compute, model.spline, returns, sceneRange);
    const problem = { imus: terms(), fixes: [], surfaces };
    const before = model;
    const minimum: Minimum = await minimise({ ...model, planes: surfaces.planes }, problem, 2, 10);
    model = minimum.model;
    const solver = JointSolver.of(minimum.system, 0);
    let settled = surfaces.noise > 0.95 * lastNoise;
    lastNoise = surfaces.noise;
    imus.forEach((imu, index) => {
      const change = calibrationError(model.imus[index].calibration, before.imus[index].calibration).slice(
        0,
        AXES.length,
      );
      const { noise } = problem.imus[index];
      imu.rounds.push({
        change,
        noise: { plane: surfaces.noise, gyro: mean(noise.slice(0, 3)), accelerometer: mean(noise.slice(3)) },
      });
      const stds = solver?.frozenMapStds(imuColumn(model, index), AXES.length) ?? [];
      settled &&= change.every(
        (value, axis) => Math.abs(value) < Math.max(stds[axis], NEGLIGIBLE_CHANGE * perAxis(limits)[axis]),
      );
    });
    if (process.env.RIGCAL_DEBUG)
      console.error(
        'round',
        round,
        performance.now().toFixed(0),
        surfaces.noise,
        surfaces.planes.length,
        surfaces.count,
        returns.beams.length,
        imus[0]?.rounds
          .at(-1)
          ?.change.map((v) => v.toFixed(5))
          .join(' '),
        problem.imus[0]?.noise.map((n) => n.toPrecision(2)).join(' '),
      );
    if (!settled && round + 1 < MOST_ROUNDS) continue;
    for (const [index, imu] of imus.entries()) {
      if (!solver) break;
      const fit = await examineImu(minimum, solver, problem, surfaces, index);
      const spread = signalSpread(imu.samples);
      const misfit = (first: number) =>
        Math.hypot(...vec3At(problem.imus[index].noise, first)) /
        Math.max(Math.hypot(...vec3At(imu.own, first)), MODEL_ERROR * Math.hypot(...vec3At(spread, first)));
      const evidence: Evidence = {
        method: 'spline',
        limits,
        fixed: [...imu.hint.fixed],
        ...(await gatherEvidence(fit, limits, imu.hint.fixed)),
        rounds: imu.rounds,
        misfit: { gyro: misfit(0), accelerometer: misfit(3) },
      };
      const { calibration, biases } = model.imus[index];
      const bias = biases[biases.length - 1];
      estimates[imu.index] = {
        ...conclude({ calibration, driftStd: fit.driftStd, evidence }, imu.hint),
        biases: { gyro: vec3At(bias), accelerometer: vec3At(bias, 3) },
      };
    }
    const { spline } = model;
    return {
      trajectory: { from: spline.start, to: splineEnd(spline), poseAt: (time) => splinePose(spline, time) },
      estimates,
    };
  }
}
