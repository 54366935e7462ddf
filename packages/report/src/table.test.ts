import { expect, it } from '@jest/globals';
import { formatTable } from './table';
import { axesWith, exampleResult, exampleSensor } from './testing/example';

const tableOf = (changes) => formatTable(exampleResult({ sensors: [exampleSensor(changes)] }));
const row = (table, axis) =>
  table
    .split('\n')
    .map((line) => line.split('│').map((cell) => cell.trim()))
    .find((cells) => cells[1] === axis)
    .slice(2, -1);
const UNOBSERVABLE = { status: 'unobservable', std: null };

it('gives millimetres, degrees and milliseconds with their stds', () => {
  const table = tableOf({});
  expect(row(table, 'x')).toEqual(['123.4 mm', '± 0.5 mm', 'estimated']);
  expect(row(table, 'y')[0]).toBe('0.0 mm');
  expect(row(table, 'pitch')).toEqual(['-2.000 °', '± 0.029 °', 'estimated']);
  expect(row(table, 'time')).toEqual(['8.00 ms', '± 0.50 ms', 'estimated']);
});

it('states the direction, the verdicts and the reasons', () => {
  const table = tableOf({ verdict: 'partial', reasons: ['Tilt the rig.'], time_drift: 2.5e-5 });
  for (const text of [
    'p_top = R · p_imu + (x, y, z)',
    't_top = t_imu + time',
    'imu (IMU): partial',
    '- Tilt the rig.',
  ]) {
    expect(table).toContain(text);
  }
  expect(table).toContain('25.0 µs/s');
  expect(table).toMatch(/Verdict: partial$/);
});

it('shows no number for an unobservable axis, and no std for a fixed one', () => {
  const table = tableOf({
    axes: axesWith({ z: { status: 'unobservable', std: 0.4 }, x: { status: 'fixed', std: 0 } }),
  });
  expect(row(table, 'z')).toEqual(['', '', 'unobservable']);
  expect(row(table, 'x')).toEqual(['123.4 mm', '', 'fixed']);
});

it('shows no angle that an unobservable tilt could change', () => {
  expect(row(tableOf({ axes: axesWith({ roll: UNOBSERVABLE }) }), 'pitch')[0]).toBe('');
  expect(row(tableOf({ axes: axesWith({ yaw: UNOBSERVABLE }) }), 'pitch')[0]).toBe('-2.000 °');
});

it('gives an offset of decades in seconds, and never a std of zero', () => {
  const table = tableOf({
    time_offset: 1700000000.00825,
    axes: axesWith({ time: { status: 'estimated', std: 1e-7 } }),
  });
  expect(row(table, 'time')).toEqual(['1700000000.00825 s', '± 0.01 ms', 'estimated']);
});

it("keeps control characters in a frame's name from the terminal", () => {
  expect(tableOf({ frame: 'imu\x1b[2J' })).not.toContain('\x1b');
});
