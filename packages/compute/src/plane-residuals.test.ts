import { describe, expect, it } from '@jest/globals';
import { addScaled, dot, normalize, nudgeSpline, splinePose, subtract, tangents, transform } from '@rigcal/geometry';
import {
  assertClose,
  assertJacobian,
  assertRelativelyClose,
  centralDifferences,
  seeded,
} from '@rigcal/geometry/testing';
import { Matrix } from 'ml-matrix';
import { CUTOFF_STDS } from './constants';
import { BAND_WIDTH } from './plane-residuals';
import { BACKENDS, cpu, gpu } from './testing/backends';
import { pointAt } from './testing/scenes';
import { splineScene } from './testing/spline-scene';

const { spline, planes, segmentOf, observations } = splineScene([0, 70, 1, 0, 23, 6, 0], 4);
const { points, planeOf } = observations;
const [CONTROLS, PLANES] = [6 * spline.controls.length, 3 * planes.length];

/** In standard deviations, with the controls and then the planes moved by `step`. */
function distances(step) {
  const moved = nudgeSpline(spline, step);
  return segmentOf.map((segment, index) => {
    const { normal, centre, noise } = planes[planeOf[index]];
    const at = CONTROLS + 3 * planeOf[index];
    const tilted = normalize(
      tangents(normal).reduce((sum, tangent, k) => addScaled(sum, tangent, step[at + k]), normal),
    );
    const placed = transform(splinePose(moved, segment + points[4 * index + 3]), pointAt(points, index));
    return dot(tilted, subtract(placed, addScaled(centre, normal, step[at + 2]))) / noise;
  });
}

const UNMOVED = new Float64Array(CONTROLS + PLANES);
const closeness = distances(UNMOVED).map((distance) => Math.max(0, 1 - (distance / CUTOFF_STDS) ** 2));
const weighted = (step) => distances(step).map((distance, index) => closeness[index] * distance);
const jacobian = Matrix.from1DArray(planeOf.length, UNMOVED.length, await centralDifferences(weighted, UNMOVED.length));
const normal = jacobian.transpose().mmul(jacobian);
const gradient = jacobian
  .transpose()
  .mmul(Matrix.columnVector(weighted(UNMOVED)))
  .to1DArray();

describe.each(BACKENDS)('plane residuals on the $name backend', ({ name, compute }) => {
  const tolerance = name === 'cpu' ? 1e-6 : 1e-4;
  const linearized = async () => {
    const residuals = compute.planeResiduals(observations);
    return { residuals, ...(await residuals.linearize(spline, planes)) };
  };

  it('are distances in standard deviations, weighted by the biweight', async () => {
    const before = compute.counters.plane_residuals;
    assertRelativelyClose(await (await linearized()).residuals.residuals(), weighted(UNMOVED), tolerance);
    expect(closeness).toContain(0);
    expect(compute.counters.plane_residuals - before).toBe(planeOf.length);
  });

  it('change with each control and plane as central differences do', async () => {
    const { residuals } = await linearized();
    const units = Array.from(UNMOVED, (_, unknown) => UNMOVED.with(unknown, 1));
    const columns = await Promise.all(
      units.map((unit) => residuals.changes(unit.slice(0, CONTROLS), unit.slice(CONTROLS))),
    );
    const analytic = segmentOf.flatMap((_, row) => columns.map((column) => column[row]));
    await assertJacobian(analytic, weighted, UNMOVED.length, { tolerance });
  });

  it('give the band and gradient of the dense normal equations', async () => {
    const equations = await linearized();
    const band = Array.from({ length: BAND_WIDTH * CONTROLS }, (_, at) => {
      const row = Math.floor(at / BAND_WIDTH);
      const column = row - (BAND_WIDTH - 1) + (at % BAND_WIDTH);
      return column < 0 ? 0 : normal.get(row, column);
    });
    assertRelativelyClose(equations.band, band, tolerance);
    assertRelativelyClose(equations.gradient, gradient.slice(0, CONTROLS), tolerance);
  });

  it("give each plane's own sums", async () => {
    const { planeSums } = await linearized();
    planes.forEach((_, plane) => {
      const at = CONTROLS + 3 * plane;
      const total = (terms) => terms.reduce((sum, term, index) => sum + (planeOf[index] === plane ? term : 0), 0);
      const triangle = [0, 1, 2].flatMap((row) => normal.getRow(at + row).slice(at, at + row + 1));
      const totals = [weighted(UNMOVED).map((r) => r * r), closeness.map((c) => c ** 3)].map(total);
      const sums = planeSums.subarray(11 * plane, 11 * plane + 11);
      assertRelativelyClose(sums.subarray(0, 6), triangle, tolerance);
      assertRelativelyClose(sums.subarray(6, 9), gradient.slice(at, at + 3), 10 * tolerance);
      assertRelativelyClose(sums.subarray(9), totals, tolerance);
    });
  });

  it('multiply by the coupling between controls and planes, both ways', async () => {
    const { residuals } = await linearized();
    const coupling = normal.subMatrix(CONTROLS, CONTROLS + PLANES - 1, 0, CONTROLS - 1);
    const [controlStep, planeStep] = [seeded(1).numbers(CONTROLS), seeded(2).numbers(PLANES)];
    const times = (matrix, step) => matrix.mmul(Matrix.columnVector([...step])).to1DArray();
    assertRelativelyClose(await residuals.toPlanes(controlStep), times(coupling, controlStep), tolerance);
    assertRelativelyClose(await residuals.toControls(planeStep), times(coupling.transpose(), planeStep), tolerance);
  });

  it('are all zero where there are no points and no planes', async () => {
    const empty = splineScene([0, 0], 0);
    const residuals = compute.planeResiduals(empty.observations);
    const { band, planeSums } = await residuals.linearize(empty.spline, []);
    assertClose(band, new Float64Array(BAND_WIDTH * 30), 0);
    assertClose(await residuals.toControls(new Float64Array(0)), new Float64Array(30), 0);
    for (const none of [planeSums, await residuals.toPlanes(new Float64Array(30)), await residuals.residuals()]) {
      expect(none).toHaveLength(0);
    }
  });
});

it('sums crowded segments and planes on the GPU as in float64, with the same bits every time', async () => {
  const scene = splineScene([1500, 64, 0, 129, ...Array(50).fill(40)], 6);
  const everything = async (compute) => {
    using residuals = compute.planeResiduals(scene.observations);
    const { band, gradient, planeSums } = await residuals.linearize(scene.spline, scene.planes);
    const products = [
      residuals.toPlanes(seeded(1).numbers(gradient.length)),
      residuals.toControls(seeded(2).numbers(18)),
    ];
    return [band, gradient, planeSums, ...(await Promise.all(products))];
  };
  const [expected, once, again] = [await everything(cpu), await everything(gpu), await everything(gpu)];
  once.forEach((values, index) => assertRelativelyClose(values, expected[index], 1e-4));
  expect(again).toEqual(once);
});
