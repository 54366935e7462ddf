import { describe, expect, it } from '@jest/globals';
import { SAME_AS_REFERENCE, timesWithin } from '@rigcal/estimation';
import { add, conjugate, expRotation, IDENTITY, rotate, scramble, ZERO } from '@rigcal/geometry';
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

describe.each([0.05, 0.15, 0.3, 1, 4])('with %f s of samples lost while the rig is shaken', (lost) => {
  const shaken = {
    ...span,
    poseAt: (time) => ({ ...IDENTITY, translation: [Math.sin(3 * time) / 2, 0, 0] }),
  };
  const samplesLosing = (from, tilt) =>
    timesWithin(span, 0.005)
      .filter((time) => time < from || time > from + lost)
      .map((time) => ({
        time,
        rate: ZERO,
        force: rotate(expRotation([0, time > from ? tilt : 0, 0]), [-4.5 * Math.sin(3 * time), 0, 9.81]),
      }));

  it.each([-12, -12.3, -12.6])('sees no tilt in a loss at %f s, but one that comes with it', (from) => {
    expect(findTilt(shaken, samplesLosing(from, 0), estimate, -30)).toBeUndefined();
    expect(Math.abs(findTilt(shaken, samplesLosing(from, 0.035), estimate, -30) - from - lost)).toBeLessThan(1.5);
  });
});
