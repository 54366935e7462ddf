import { openCompute } from '@rigcal/compute';
import { inReferenceFrame, nudgeCalibration } from '@rigcal/estimation';
import { afterAll, describe, expect, it } from '@jest/globals';
import {
  BASIS,
  compose,
  createSpline,
  dot,
  expRotation,
  invert,
  nudgeSpline,
  range,
  splinePose,
  transform,
  vec3At,
} from '@rigcal/geometry';
import { assertJacobian, assertRelativelyClose, seeded } from '@rigcal/geometry/testing';
import { findPlanes } from './find-planes';
import { JointSolver } from './joint-solver';
import { linearize } from './linearize';
import { rigUnknowns, sensorColumn } from './model';
import { mountModes } from './mount-modes';
import { surfaceNoise } from './surface-noise';
import { findSurfaces } from './surfaces';
import { addInto, blend } from './vectors';

const random = seeded(7);
const NOISE = 0.01;
const spline = createSpline(
  -2,
  0.05,
  range(43).map((i) => ({
    translation: [Math.sin(i / 15), i / 40, 0.2 * Math.cos(i / 9)],
    rotation: expRotation([0.3 * Math.sin(i / 8), 0.2 * Math.cos(i / 11), i / 30]),
  })),
);
const calibration = { mount: random.pose(0.4, 2), timeOffset: 0.02, timeDrift: 0 };
/** A noisy point on a wall of an 8 m cube, whose faces lie along the faces of the cells that patches are sought in. */
const onWall = (index) => random.vector(4).with(index % 3, (index % 2 ? 4 : -4) + random.number(NOISE * Math.sqrt(3)));

describe('finding planes', () => {
  const walls = range(12_000).map(onWall);
  const bush = range(1500).map(() => random.vector(0.7));
  const { planes, planeOf } = findPlanes(
    Float32Array.from([...walls, ...bush].flatMap((point) => [...point, NOISE])),
    6,
  );

  it('covers the walls, and leaves foliage out', () => {
    expect(planeOf.subarray(0, walls.length).filter((plane) => plane >= 0).length).toBeGreaterThan(0.7 * walls.length);
    expect(planeOf.subarray(walls.length).filter((plane) => plane >= 0)).toHaveLength(0);
  });

  it('does not split a wall along a face of the cells by its noise', () => {
    for (const { normal, centre } of planes) {
      const axis = BASIS.findIndex((each) => Math.abs(dot(each, normal)) > 0.999);
      expect(Math.abs(Math.abs(centre[axis]) - 4)).toBeLessThan(0.6 * NOISE);
    }
  });
});

it('reads the noise from the walls where most of the scene is ground seen at a glancing angle', () => {
  const ground = range(30_000).map(() => [random.number(12), random.number(12), 0.3 + random.number(0.001)]);
  const wall = range(3000).map(() => [
    5.5 + random.number(NOISE * Math.sqrt(3)),
    random.number(5),
    3 + random.number(2),
  ]);
  expect(
    surfaceNoise(Float32Array.from([...ground, ...wall].flatMap((point) => [...point, 1])), 8) / NOISE,
  ).toBeCloseTo(1.2, 0);
});

it("moves a LiDAR's returns through the controls as its calibration would", async () => {
  const returns = { points: Float32Array.from([3, -1, 2, -1.3, -2, 4, 0.5, -0.42]), beams: new Uint16Array(2) };
  const placed = (carrier, { points }) =>
    [0, 4].flatMap((at) => transform(splinePose(carrier, points[at + 3]), vec3At(points, at)));
  const carried = inReferenceFrame(returns, calibration);
  const analytic = mountModes(spline, calibration).map((mode) => {
    const [ahead, behind] = [1e-6, -1e-6].map((size) => placed(nudgeSpline(spline, blend([mode], [size])), carried));
    return ahead.map((value, i) => (value - behind[i]) / 2e-6);
  });
  const exact = (step) => placed(spline, inReferenceFrame(returns, nudgeCalibration(calibration, step)));
  await assertJacobian(
    range(6).flatMap((row) => analytic.map((column) => column[row])),
    exact,
    8,
    { delta: 2e-3, tolerance: 0.02 },
  );
});

describe.each(['cpu', 'gpu'])('the joint equations on the %s', (backend) => {
  const opened = openCompute(backend);
  afterAll(async () => (await opened)[Symbol.dispose]());

  it('are solved for the rig and the planes together, which a frozen map is too sure beside', async () => {
    const cloudOf = ({ mount, timeOffset }) => {
      const points = range(6000).flatMap((index) => {
        const time = -1.97 + index / 3200;
        return [...transform(invert(compose(splinePose(spline, time + timeOffset), mount)), onWall(index)), time];
      });
      return { points: Float32Array.from(points), beams: new Uint16Array(6000) };
    };
    const start = { spline, imus: [], lidars: [calibration], planes: [] };
    using surfaces = await findSurfaces(await opened, start, [
      cloudOf({ mount: { translation: [0, 0, 0], rotation: [0, 0, 0, 1] }, timeOffset: 0 }),
      cloudOf(calibration),
    ]);
    const model = { ...start, planes: surfaces.planes };
    const system = await linearize(model, {
      imus: [],
      fixes: [],
      anchors: [{ start: calibration, hint: { timeOffset: 0, fixed: [] } }],
      surfaces,
    });
    const solver = JointSolver.of(system, 0);
    const column = sensorColumn(model, 0);
    const right = {
      rig: new Float64Array(rigUnknowns(model)).fill(1, column, column + 1),
      planes: new Float64Array(3 * model.planes.length),
    };
    const step = await solver.solve(right, 1e-9);

    // With the planes' step known, the rig's follows from the band alone; and each plane must then be at its best.
    const frozen = JointSolver.of({ ...system, coupling: undefined }, 0);
    const rest = addInto(right.rig.slice(), await system.coupling.toRig(step.planes), -1);
    assertRelativelyClose((await frozen.solve({ ...right, rig: rest }, 0)).rig, step.rig, 1e-3);
    const changes = await system.coupling.changes(step);
    const pulls = new Float64Array(model.planes.length);
    const sizes = new Float64Array(model.planes.length);
    const along = await system.coupling.changes({
      rig: new Float64Array(right.rig.length),
      planes: right.planes.map((_, i) => Number(i % 3 === 2)),
    });
    surfaces.sightings.forEach(({ planeOf }, lidar) =>
      planeOf.forEach((plane, row) => {
        pulls[plane] += along[lidar][row] * changes[lidar][row];
        sizes[plane] += Math.abs(along[lidar][row] * changes[lidar][row]);
      }),
    );
    pulls.forEach((pull, plane) => expect(Math.abs(pull)).toBeLessThan(0.02 * sizes[plane]));
    expect(step.rig[column]).toBeGreaterThan(solver.frozenMapStds(column, 1)[0] ** 2);
  });
});
