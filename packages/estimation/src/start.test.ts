import { describe, expect, it } from '@jest/globals';
import {
  add,
  apply3,
  BASIS,
  compose,
  expRotation,
  IDENTITY,
  norm,
  range,
  rotate,
  conjugate,
  rotationError,
  scale,
  skew,
} from '@rigcal/geometry';
import { assertClose, seeded } from '@rigcal/geometry/testing';
import { alignMotions } from './align-motions';
import { chooseSpan } from './choose-span';
import { matchClocks } from './clock-search';
import { isStill } from './lidar-data';
import { timesWithin } from './track';

const wave = (t) => ({
  translation: [t, 0, 0],
  rotation: expRotation([0.3 * Math.sin(1.3 * t), 0.2 * Math.sin(2.9 * t), Math.sin(0.37 * t)]),
});
const trackOf = (motion, from, to, lag = 0, mount = IDENTITY) => ({
  from,
  to,
  poseAt: (t) => compose(motion(t + lag), mount),
});

describe('the clock search', () => {
  it.each([0.013, -2.4, 7.77])('finds an offset of %f s under any mount, whatever the stamps say', (lag) => {
    const sensor = trackOf(wave, -25, 0, lag, seeded(1).pose(1, 2));
    expect(Math.abs(matchClocks(trackOf(wave, -30, 0), sensor, 1.8e9).timeOffset - lag)).toBeLessThan(0.005);
  });

  it('takes the offset nearest the stamps when the motion repeats, and says when they do not settle it', () => {
    const swing = (t) => ({ translation: [0, 0, 0], rotation: expRotation([0, 0, Math.sin(t)]) });
    const match = (hinted) => matchClocks(trackOf(swing, -30, 0), trackOf(swing, -30, 0, 3.2), hinted);
    expect(match(3)).toEqual({ timeOffset: expect.closeTo(3.2, 2), fits: 'one' });
    expect(match(2)).toEqual({ timeOffset: expect.closeTo(3.2, 2), fits: 'several' });
  });

  it('finds none when the rig turns steadily, or the sensors moved differently', () => {
    const steady = (t) => ({ translation: [0, 0, 0], rotation: expRotation([0, 0, 0.4 * t]) });
    expect(matchClocks(trackOf(steady, -20, 0), trackOf(steady, -20, 0), 0)).toEqual({ timeOffset: 0, fits: 'none' });
    expect(
      matchClocks(
        trackOf(wave, -20, 0),
        trackOf((t) => wave(3.1 * t), -20, 0),
        0,
      ),
    ).toEqual({ timeOffset: 0, fits: 'none' });
  });
});

describe.each([1, 2, 3])('hand-eye alignment (seed %i)', (seed) => {
  it('finds the heading on flat ground from the moves, despite outliers', () => {
    const random = seeded(seed);
    const { rotation, translation: lever } = random.pose(1, 2);
    const inSensor = (vector) => add(rotate(conjugate(rotation), vector), random.vector(1e-3));
    const spins = range(80).map(() => scale(BASIS[2], random.number(0.6)));
    const turns = spins.map((spin) => ({ reference: spin, sensor: inSensor(spin) }));
    const moves = spins.map((spin, index) => {
      const reference = [1 + random.number(0.5), 0, 0];
      const sensor = index % 10 === 0 ? random.vector(2) : inSensor(add(reference, apply3(skew(spin), lever)));
      return { reference, sensor, columns: BASIS.map((axis) => apply3(skew(spin), axis)) };
    });
    const found = alignMotions({ turns, moves, headings: [], spreads: [2, 2, 2] });
    expect(norm(rotationError(found.rotation, rotation))).toBeLessThan(0.005);
    assertClose(found.unknowns, [lever[0], lever[1], 0], 0.01);
  });
});

it('tells a standstill from slow motion', () => {
  const random = seeded(2);
  expect(isStill(trackOf(() => random.pose(0.003, 0.0005), -10, 0))).toBe(true);
  expect(isStill(trackOf((t) => ({ ...IDENTITY, translation: [0.02 * t, 0, 0] }), -10, 0))).toBe(false);
});

const lidarOf = (track, keeps = () => true) => ({
  track,
  fixes: timesWithin(track, 0.1)
    .filter(keeps)
    .map((time) => ({ time })),
});

it('calibrates on one side of a gap in the reference, the later unless it is much the shorter', () => {
  const silent = (from, to) => chooseSpan(lidarOf(trackOf(wave, -30, 0), (time) => time < from || time > to));
  expect(silent(-12.05, -11.05)).toEqual({ from: expect.closeTo(-11, 6), to: Infinity });
  expect(silent(-4.05, -3.05)).toEqual({ from: -Infinity, to: expect.closeTo(-4.1, 6) });
  expect(silent(-12.05, -11.85)).toEqual({ from: -Infinity, to: Infinity });
});

it('calibrates a long recording on its latest lively stretch, not on the parking after it', () => {
  const { from, to } = chooseSpan(lidarOf(trackOf((t) => wave(Math.min(t, -400)), -1000, 0)));
  expect(to - from).toBe(120);
  expect(to).toBeGreaterThanOrEqual(-400);
  expect(to).toBeLessThanOrEqual(-330);
});
