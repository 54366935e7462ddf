import { expect, it } from '@jest/globals';
import { toNanoseconds } from '@rigcal/messages';
import { at, imuOf } from '@rigcal/recording/testing';
import { placed, simulate } from '@rigcal/sim';
import { ImuStream } from './imu-stream';

function run(messages, overrides = {}) {
  const stream = new ImuStream(overrides, 'imu');
  const early = messages.flatMap((message) => stream.push(message));
  const output = [...early, ...stream.finish()];
  return { early, output, units: stream.units, warnings: stream.warnings() };
}

function record(motion, more = {}, duration = 12, seed = 1) {
  const sensors = [{ kind: 'imu', frame: 'imu', rate: 100, mount: placed([0.3, 0, 0], [20, -10, 40]), ...more }];
  return [...simulate({ seed, duration, scene: { kind: 'yard' }, motion, sensors }).messages()].map(
    ({ message }) => message,
  );
}

const SHAKEN = { gyro: { vibration: 0.3 }, accelerometer: { vibration: 3 } };
const PERFECT = { noise: 0, bias: 0, walk: 0 };

it.each([
  ['in the hand', { kind: 'handheld' }, {}],
  ['slowly, after a long rest', { kind: 'handheld', rest: 6, pace: 0.3 }, {}],
  ['on a drone that shakes it', { kind: 'drone' }, SHAKEN],
  ['on flat ground', { kind: 'rover', rest: 1 }, {}],
  [
    'on flat ground, with no noise to give it away',
    { kind: 'rover', rest: 5 },
    { gyro: PERFECT, accelerometer: PERFECT },
  ],
  ['nowhere', { kind: 'still' }, {}],
  ['with a large bias', { kind: 'rover' }, { gyro: { bias: 0.05 } }],
])('tells the units of an IMU carried %s', (_, motion, faults) => {
  const inSi = run(record(motion, faults));
  const converted = run(record(motion, { ...faults, rateUnit: 'deg/s', forceUnit: 'g' }));
  expect([inSi.units, converted.units]).toEqual([
    { gyro: 'rad/s', accel: 'm/s^2' },
    { gyro: 'deg/s', accel: 'g' },
  ]);
  const values = ({ output }) => output.flatMap((sample) => [sample.angular_velocity.x, sample.linear_acceleration.z]);
  const expected = values(inSi);
  expect(values(converted).filter((value, k) => !(Math.abs(value - expected[k]) < 1e-9))).toEqual([]);
});

it('lets samples go once their units are plain', () => {
  expect(run(record({ kind: 'handheld' })).early.length).toBeGreaterThan(1100);
  expect(run(record({ kind: 'rover' }, {}, 40)).early.length).toBeGreaterThan(3900);
});

it('finds nothing wrong with an IMU at rest', () => {
  expect(run(record({ kind: 'still' })).warnings).toEqual([]);
});

const series = (count, sample) =>
  Array.from({ length: count }, (_, k) => imuOf(at(k / 100), ...sample(k, 0.01 * Math.sin(k * k))));
const resting = (count) =>
  series(count, (_, noise) => [
    [noise, noise, noise],
    [noise, noise, 9.8 + noise],
  ]);

it('takes the units it is given, and says when they cannot be right', () => {
  const { output, warnings } = run(
    series(60, (_, noise) => [
      [90 + noise, 0, 0],
      [0, 0, 9.8 + noise],
    ]),
    { gyro_unit: 'rad/s', accel_unit: 'g' },
  );
  expect(output[0]).toMatchObject({ angular_velocity: { x: 90 }, linear_acceleration: { z: 9.8 * 9.80665 } });
  expect(warnings.slice(0, 2)).toEqual([
    expect.stringContaining('set gyro_unit'),
    expect.stringContaining('set accel_unit'),
  ]);
});

it('names an accelerometer axis that is stuck at −4 g, and a gyro that clips', () => {
  const clipped = (k) => Math.max(-4.36, Math.min(4.36, 5 * Math.sin(k / 20)));
  const { units, warnings } = run(
    series(300, (k, noise) => [
      [noise, noise, clipped(k)],
      [-4, noise, 1 + noise],
    ]),
  );
  expect(units.accel).toBe('g');
  expect(warnings).toContainEqual('accelerometer x is frozen at -39.23 m/s² for 300 samples');
  expect(warnings).toContainEqual(expect.stringMatching(/^gyro z is saturated at 4.360 rad\/s/));
});

it('sorts late samples, and drops repeated, stray and invalid ones', () => {
  const sound = resting(300);
  const [future, past, invalid] = [imuOf(at(1e6)), imuOf(0n), imuOf(at(2.005), [NaN, 0, 0])];
  const messages = [
    ...sound.slice(0, 100),
    sound[101],
    sound[100],
    sound[100],
    future,
    past,
    invalid,
    ...sound.slice(102),
  ];
  const { output, warnings } = run(messages);
  expect(output.map(({ header }) => toNanoseconds(header.stamp))).toEqual(sound.map((_, k) => at(k / 100)));
  expect(warnings.join()).toMatch(
    /1 samples are not numbers.*out of order.*1 messages repeat a stamp.*2 messages have stamps far out/,
  );
});
