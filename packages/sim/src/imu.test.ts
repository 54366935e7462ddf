import { expect, test } from '@jest/globals';
import { addSeconds, secondsBetween } from '@rigcal/messages';
import { placed, simulate } from '.';
import { between, fromRotationVector, length, minus, plus, product, times, toRotationVector, turn } from './math';
import { FLAWLESS, imuRig, rms } from './testing/rigs';

const samplesOf = (imu, rig) => [...simulate(imuRig(imu, rig)).imuSamples('imu')];
const STILL = { motion: { kind: 'still' }, duration: 10 };
const mean = (a, b) => times(plus(a, b), 0.5);

test.each(['handheld', 'drone', 'rover', 'straight'])('readings integrate to the %s trajectory', (kind) => {
  const rig = simulate(imuRig({ rate: 1000 }, { motion: { kind, rest: 0.3 }, duration: 3.5 }));
  const samples = [...rig.imuSamples('imu')];
  let { translation, rotation } = rig.poseAt(samples[0].stamp);
  let velocity = [0, 0, 0];
  const accelerationAt = ({ accelerometer }) => plus(turn(rotation, accelerometer), [0, 0, -9.81]);
  for (let i = 1; i < samples.length; i++) {
    const [acceleration, speed] = [accelerationAt(samples[i - 1]), velocity];
    rotation = product(rotation, fromRotationVector(times(mean(samples[i - 1].gyro, samples[i].gyro), 1e-3)));
    velocity = plus(velocity, times(mean(acceleration, accelerationAt(samples[i])), 1e-3));
    translation = plus(translation, times(mean(speed, velocity), 1e-3));
  }
  const [start, end] = [rig.poseAt(samples[0].stamp), rig.poseAt(samples.at(-1).stamp)];
  const error = between(end, { translation, rotation });
  expect(length(minus(end.translation, start.translation))).toBeGreaterThan(0.3);
  expect(length(error.translation)).toBeLessThan(2e-4);
  expect(length(toRotationVector(error.rotation))).toBeLessThan(1e-5);
});

test('a hand-held rig peaks at 2 rad/s, and a rover turns only about the vertical', () => {
  const level = { rate: 50, mount: placed([0, 0, 0]) };
  expect(Math.max(...samplesOf(level, { duration: 30 }).map(({ gyro }) => length(gyro)))).toBeCloseTo(2, 0.8);
  const rates = samplesOf(level, { motion: { kind: 'rover' }, duration: 20 }).map(({ gyro }) => gyro);
  expect(rms(rates.map(([x, y]) => Math.hypot(x, y)))).toBe(0);
  expect(rms(rates.map(([, , z]) => z))).toBeGreaterThan(0.2);
});

test('noise and bias walk have the densities asked for', () => {
  const samples = samplesOf({ gyro: { noise: 1e-3, bias: 0.1, walk: 1e-2 } }, STILL);
  const noise = samples.flatMap(({ gyro, gyroBias }) => minus(gyro, gyroBias));
  const steps = samples.slice(1).flatMap(({ gyroBias }, i) => minus(gyroBias, samples[i].gyroBias));
  expect(rms(noise) / (1e-3 * Math.sqrt(200))).toBeCloseTo(1, 1);
  expect(rms(steps) / (1e-2 / Math.sqrt(200))).toBeCloseTo(1, 1);
  expect(length(samples[0].gyroBias)).toBeGreaterThan(0.02);
});

test('a scale error is a fixed factor, and vibration has its amplitude', () => {
  const [clean, scaled] = [samplesOf(), samplesOf({ gyro: { ...FLAWLESS, scaleError: 0.01 } })];
  const factorAt = (i) => scaled[i].gyro[0] / clean[i].gyro[0];
  expect(factorAt(0)).not.toBe(1);
  expect(factorAt(300)).toBeCloseTo(factorAt(0), 9);
  const shaken = samplesOf({ accelerometer: { ...FLAWLESS, vibration: 2 } });
  const shake = shaken.flatMap(({ accelerometer }, i) => minus(accelerometer, clean[i].accelerometer));
  expect(rms(shake)).toBeCloseTo(Math.SQRT2, 1);
});

test('a gap removes its samples and changes no other', () => {
  const gyro = { noise: 1e-3 };
  expect(samplesOf({ gyro, gaps: [[0.5, 0.8]] })).toEqual(
    samplesOf({ gyro }).filter(({ time }) => time < 0.5 || time >= 0.8),
  );
});

test('jitter moves the stamps but not the readings', () => {
  const [steady, jittery] = [samplesOf({}, STILL), samplesOf({ clock: { jitter: 3e-4 } }, STILL)];
  expect(rms(jittery.map(({ stamp }, i) => secondsBetween(steady[i].stamp, stamp))) / 3e-4).toBeCloseTo(1, 1);
  expect(samplesOf({ clock: { jitter: 3e-4 } })[9].gyro).toEqual(samplesOf()[9].gyro);
  expect(steady[200].stamp).toBe(addSeconds(steady[0].stamp, 1));
});

test('messages can be in g and degrees a second', () => {
  const rig = simulate(imuRig({ forceUnit: 'g', rateUnit: 'deg/s' }));
  const [[sample], [{ message }]] = [rig.imuSamples('imu'), rig.messages()];
  expect(message.linear_acceleration.z * 9.80665).toBeCloseTo(sample.accelerometer[2], 9);
  expect((message.angular_velocity.x * Math.PI) / 180).toBeCloseTo(sample.gyro[0], 9);
});
