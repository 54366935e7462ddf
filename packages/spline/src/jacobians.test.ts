import { describe, test } from '@jest/globals';
import { createSpline, nudge, range } from '@rigcal/geometry';
import { assertJacobian, seeded } from '@rigcal/geometry/testing';
import { ImuModel } from './imu-residuals';
import { addImuPriors } from './imu-state';
import { nudgeModel, rigUnknowns, sensorColumn } from './model';
import { addPoseFix, addSmoothness } from './motion-priors';
import { Rows } from './rows';

function randomModel(seed) {
  const random = seeded(seed);
  const controls = [random.pose(3, 2)];
  while (controls.length < 7) controls.push(nudge(controls.at(-1), random.numbers(6, 0.15)));
  const imu = {
    calibration: { mount: random.pose(0.8, 2), timeOffset: 0.013, timeDrift: 2e-4 },
    gravity: random.vector(8),
    scales: [...random.numbers(6, 0.02)],
    biases: range(3).map(() => [...random.numbers(6, 0.1)]),
    biasSpan: { from: -0.4, to: 0 },
  };
  return { random, model: { spline: createSpline(-0.4, 0.1, controls), imus: [imu], lidars: [], planes: [] } };
}

/** The noise is made so large that the robust loss leaves the rows as they are. */
const HUGE = range(6).map(() => 1e8);

async function checkRows(model, addRows, options = {}) {
  const unknowns = rigUnknowns(model);
  const rowsAt = (step) => {
    const rows = new Rows(200);
    addRows(rows, nudgeModel(model, { rig: step, planes: new Float64Array(0) }));
    return rows;
  };
  const rows = rowsAt(new Float64Array(unknowns));
  const columns = range(unknowns).map((k) => rows.changes(new Float64Array(unknowns).fill(1, k, k + 1)));
  const analytic = range(rows.count).flatMap((row) => columns.map((column) => column[row]));
  await assertJacobian(analytic, (step) => rowsAt(step).residuals.subarray(0, rows.count), unknowns, options);
}

describe.each([1, 2, 3])('analytic derivatives match central differences (seed %i)', (seed) => {
  const { random, model } = randomModel(seed);
  const column = sensorColumn(model, 0);

  test.each([-0.37, -0.22, -0.05])('gyro and accelerometer rows at %f s', async (time) => {
    const sample = { time, rate: random.vector(), force: random.vector(9) };
    await checkRows(model, (rows, { spline, imus }) =>
      new ImuModel(spline, imus[0]).addRows(rows, { samples: [sample], noise: HUGE, scatter: HUGE }, column),
    );
  });

  test('a pose from odometry', async () => {
    const fix = { time: -0.17, pose: nudge(model.spline.controls[3], random.numbers(6, 0.2)), stds: HUGE };
    await checkRows(model, (rows, { spline }) => addPoseFix(rows, spline, fix));
  });

  test('smoothness', async () => {
    await checkRows(model, (rows, { spline }) => addSmoothness(rows, spline));
  });

  test("an IMU's priors", async () => {
    const anchor = { start: model.imus[0].calibration, hint: { timeOffset: 0, fixed: [] } };
    await checkRows(model, (rows, { imus }) => addImuPriors(rows, imus[0], anchor, column));
  });
});
