import { expect, it } from '@jest/globals';
import { SAME_AS_REFERENCE, timesWithin } from '@rigcal/estimation';
import { add, conjugate, expRotation, rotate, scramble, ZERO } from '@rigcal/geometry';
import { findTilt } from './find-tilt';

const estimate = { calibration: SAME_AS_REFERENCE };
const span = { from: -40, to: 0 };

/** A straight drive that speeds up and slows down, with odometry whose level drifts by two degrees. */
const track = {
  ...span,
  poseAt: (time) => ({
    translation: [time + Math.sin(time), 0, 0],
    rotation: expRotation([time / 1000, 0, 0]),
  }),
};

const samplesWith = (tiltAt) =>
  timesWithin(span, 0.01).map((time, index) => ({
    time,
    rate: ZERO,
    force: add(rotate(conjugate(expRotation([0, tiltAt(time), 0])), [-Math.sin(time), 0, 9.81]), [
      scramble(index) - 0.5,
      scramble(-index) - 0.5,
      0,
    ]),
  }));

it('takes neither acceleration, vibration nor drift for a tilt', () => {
  expect(
    findTilt(
      track,
      samplesWith(() => 0),
      estimate,
      -30,
    ),
  ).toBeUndefined();
});

it('finds when an IMU tipped by two degrees, unless that is known already', () => {
  const samples = samplesWith((time) => (time > -12 ? 0.035 : 0));
  expect(findTilt(track, samples, estimate, -30)).toBeCloseTo(-12, -0.3);
  expect(findTilt(track, samples, estimate, -8)).toBeUndefined();
});
