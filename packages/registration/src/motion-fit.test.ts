import { expect, it } from '@jest/globals';
import { calibrationError, conclude, timesWithin, trackThrough } from '@rigcal/estimation';
import { AXES, DEFAULT_LIMITS } from '@rigcal/evidence';
import { compose, expRotation, IDENTITY, nudge } from '@rigcal/geometry';
import { seeded } from '@rigcal/geometry/testing';
import { fitMotion } from './motion-fit';

const random = seeded(11);
const truth = { mount: random.pose(0.8, 2), timeOffset: 0.031, timeDrift: 0 };
const SPAN = { from: -30, to: 0 };
const travel = (t) => [3 * Math.sin(0.4 * t), 2 * Math.sin(0.7 * t), 0];
const waved = (t) => ({
  translation: travel(t),
  rotation: expRotation([0.4 * Math.sin(1.1 * t), 0.4 * Math.sin(1.7 * t), Math.sin(0.5 * t)]),
});
const driven = (t) => ({ translation: travel(t), rotation: expRotation([0, 0, 1.5 * Math.sin(0.5 * t)]) });

function odometry(motion, { mount, timeOffset }) {
  const times = timesWithin(SPAN, 0.1);
  return trackThrough(
    times,
    times.map((time) =>
      nudge(compose(motion(time + timeOffset), mount), [...random.vector(0.004), ...random.vector(0.001)]),
    ),
  );
}

async function placed(motion, sensorMotion = motion) {
  const hint = { timeOffset: 0, fixed: [] };
  const reference = { ...SPAN, poseAt: (time) => compose(motion(time), IDENTITY) };
  return conclude(
    await fitMotion(reference, odometry(sensorMotion, truth), { hint, limits: DEFAULT_LIMITS, timeOffset: 0.02 }),
    hint,
  );
}

function expectHonest({ axes, calibration }) {
  calibrationError(calibration, truth).forEach((error, index) => {
    if (axes[AXES[index]]?.status === 'estimated') expect(Math.abs(error)).toBeLessThan(4 * axes[AXES[index]].std);
  });
}

it('places a LiDAR by its motion alone', async () => {
  const estimate = await placed(waved);
  expect(estimate.verdict).toBe('pass');
  expectHonest(estimate);
});

it('leaves the height at zero on flat ground, and says so', async () => {
  const estimate = await placed(driven);
  expect(AXES.filter((axis) => estimate.axes[axis].status !== 'estimated')).toEqual(['z']);
  expect(estimate.calibration.mount.translation[2]).toBeCloseTo(0, 9);
  expectHonest(estimate);
});

it('fails a LiDAR that moved otherwise', async () => {
  expect((await placed(waved, driven)).verdict).toBe('fail');
});
