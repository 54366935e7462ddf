import { BAND_WIDTH, OUTLIER_COST, PLANE_SUMS } from '@rigcal/compute';
import type { Anchor, PoseFix } from '@rigcal/estimation';
import { borderedBand, sum, type BorderedBand } from '@rigcal/geometry';
import { Coupling } from './coupling';
import { ImuModel, type ImuTerms } from './imu-residuals';
import { addImuPriors } from './imu-state';
import { controlUnknowns, rigUnknowns, sensorColumn, type Model } from './model';
import { addAnchor, addPoseFix, addSmoothness } from './motion-priors';
import { Rows } from './rows';
import type { Surfaces } from './surfaces';
import { addInto } from './vectors';

/** What the model is fitted to. */
export interface Problem {
  readonly imus: readonly ImuTerms[];
  /** One for each sensor. */
  readonly anchors: readonly Anchor[];
  readonly fixes: readonly PoseFix[];
  readonly surfaces?: Surfaces;
}

/** The normal equations. The part that ties the rig's unknowns to the planes' stays on the backend. */
export interface Linearization {
  readonly cost: number;
  readonly matrix: BorderedBand;
  readonly gradient: Float64Array;
  readonly planeSums: Float64Array;
  readonly coupling?: Coupling;
  /** Six rows for each sample of each IMU in turn, then the priors. */
  readonly rows: Rows;
}

/** Room for a problem's sparse rows, which each linearisation fills anew. */
export const roomForRows = (model: Model, { imus, fixes }: Problem): Rows =>
  new Rows(
    rigUnknowns(model) -
      4 * model.spline.controls.length +
      2 * (fixes.length + sum(imus.map(({ samples }) => samples.length))),
  );

function fillRows(rows: Rows, model: Model, { imus, anchors, fixes }: Problem): void {
  rows.clear();
  imus.forEach((terms, imu) =>
    new ImuModel(model.spline, model.imus[imu]).addRows(rows, terms, sensorColumn(model, imu)),
  );
  anchors.forEach((anchor, sensor) => {
    const column = sensorColumn(model, sensor);
    if (sensor < imus.length) addImuPriors(rows, model.imus[sensor], anchor, column);
    else addAnchor(rows, model.lidars[sensor - imus.length], anchor, column);
  });
  for (const fix of fixes) addPoseFix(rows, model.spline, fix);
  addSmoothness(rows, model.spline);
}

export async function linearize(
  model: Model,
  problem: Problem,
  rows = roomForRows(model, problem),
): Promise<Linearization> {
  const coupling = problem.surfaces && new Coupling(model, problem.surfaces);
  // The backend works on the planes while this thread works on the rest.
  const pending = coupling?.linearize();
  fillRows(rows, model, problem);
  const size = controlUnknowns(model);
  const matrix = borderedBand(size, BAND_WIDTH, rigUnknowns(model) - size);
  const gradient = new Float64Array(size + matrix.extra);
  rows.addTo(matrix, gradient);

  const equations = (await pending) ?? [];
  coupling?.addTo(equations, matrix, gradient);
  const planeSums = equations.reduce(
    (total, each) => addInto(total, each.planeSums),
    new Float64Array(PLANE_SUMS * model.planes.length) as Float64Array,
  );
  const support = sum(model.planes.map((_, plane) => planeSums[PLANE_SUMS * (plane + 1) - 1]));
  return { cost: rows.cost - OUTLIER_COST * support, matrix, gradient, planeSums, coupling, rows };
}
