import { expect, it } from '@jest/globals';
import { range } from '@rigcal/geometry';
import { seeded } from '@rigcal/geometry/testing';
import { filterImu } from './imu-filter';

const motion = (time) => Math.sin(2 * Math.PI * 1.5 * time);

function record(rate, { noise = 0, vibration = 0, jitter = 0 }) {
  const random = seeded(4);
  return range(20 * rate).map((index) => {
    const time = index / rate;
    const value = motion(time) + vibration * Math.sin(2 * Math.PI * 70 * time) + random.number(noise * Math.sqrt(3));
    return { time: time + random.number(jitter), rate: [value, 0, 0], force: [0, 0, value] };
  });
}
const worstError = (samples) => Math.max(...samples.map(({ time, rate }) => Math.abs(rate[0] - motion(time))));

it.each([100, 200, 400])('removes a rotor from a %i Hz IMU without delaying or shrinking the motion', (rate) => {
  expect(worstError(filterImu(record(rate, { vibration: 1 })).samples)).toBeLessThan(2e-3);
});

it('reads the white noise from under motion and vibration', () => {
  const { noise } = filterImu(record(200, { noise: 0.05, vibration: 1 }));
  expect(noise[0] / (0.05 / Math.sqrt(200 / 40))).toBeCloseTo(1, 0.6);
});

it('does not filter across a gap', () => {
  const { samples } = filterImu(record(200, {}).filter(({ time }) => time < 8 || time > 8.3));
  expect(worstError(samples)).toBeLessThan(2e-3);
});

it('smooths jittery stamps', () => {
  expect(worstError(filterImu(record(400, { jitter: 1e-3 })).samples)).toBeLessThan(6e-3);
});

it('leaves a slow IMU as it is', () => {
  const raw = record(10, {});
  expect(filterImu(raw).samples).toEqual(raw);
});
