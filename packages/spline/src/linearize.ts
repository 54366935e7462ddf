import { BAND_WIDTH, CUTOFF_STDS, PLANE_SUMS, type PlaneResiduals } from '@rigcal/compute';
import type { Anchor, ImuSample, PoseFix } from '@rigcal/estimation';
import { borderedBand, sum, type BorderedBand } from '@rigcal/geometry';
import type { ImuNoise } from './imu-data';
import { addImuRows } from './imu-residuals';
import { addImuPriors, imuUnknowns } from './imu-state';
import { controlUnknowns, imuColumn, type Model } from './model';
import { addPoseFix, addSmoothness } from './motion-priors';
import { Rows } from './rows';

export interface ImuTerms {
  readonly samples: readonly ImuSample[];
  readonly noise: ImuNoise;
  readonly anchor: Anchor;
}

/** What the model is fitted to. The LiDAR speaks first through its odometry, and later through its returns. */
export interface Problem {
  readonly imus: readonly ImuTerms[];
  readonly fixes: readonly PoseFix[];
  readonly surfaces?: { readonly residuals: PlaneResiduals; readonly count: number };
}

/** The normal equations. The coupling between the rig's unknowns and the planes' stays in `surfaces`. */
export interface Linearization {
  readonly cost: number;
  readonly matrix: BorderedBand;
  readonly gradient: Float64Array;
  readonly planeSums: Float64Array;
  readonly surfaces?: PlaneResiduals;
  /** Six rows for each sample of each IMU in turn, then the priors. */
  readonly rows: Rows;
}

function sparseRows(model: Model, { imus, fixes }: Problem): Rows {
  const rows = new Rows(
    controlUnknowns(model) +
      6 * fixes.length +
      sum(imus.map(({ samples }, imu) => 6 * samples.length + imuUnknowns(model.imus[imu]))),
  );
  imus.forEach(({ samples, noise }, imu) => {
    const column = imuColumn(model, imu);
    for (const sample of samples) addImuRows(rows, model.spline, model.imus[imu], sample, noise, column);
  });
  imus.forEach(({ anchor }, imu) => addImuPriors(rows, model.imus[imu], anchor, imuColumn(model, imu)));
  for (const fix of fixes) addPoseFix(rows, model.spline, fix);
  addSmoothness(rows, model.spline);
  return rows;
}

export async function linearize(model: Model, problem: Problem): Promise<Linearization> {
  const { surfaces } = problem;
  // The backend works on the planes while this thread works on the rest.
  const pending = surfaces?.residuals.linearize(model.spline, model.planes);
  const rows = sparseRows(model, problem);
  const size = controlUnknowns(model);
  const matrix = borderedBand(size, BAND_WIDTH, imuColumn(model, model.imus.length) - size);
  const gradient = new Float64Array(size + matrix.extra);
  const planes = await pending;
  matrix.band.set(planes?.band ?? []);
  gradient.set(planes?.gradient ?? []);
  rows.addTo(matrix, gradient);
  const planeSums = planes?.planeSums ?? new Float64Array(0);
  const support = planeSums.reduce(
    (total, value, at) => (at % PLANE_SUMS === PLANE_SUMS - 1 ? total + value : total),
    0,
  );
  const cost = rows.cost + (CUTOFF_STDS ** 2 / 3) * ((surfaces?.count ?? 0) - support);
  return { cost, matrix, gradient, planeSums, surfaces: surfaces?.residuals, rows };
}
