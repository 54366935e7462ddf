import { expect, it } from '@jest/globals';
import { withheld } from '@rigcal/evidence';
import { nudge } from '@rigcal/geometry';
import { axesWith, exampleSensor } from '../testing/example';
import { DEFAULT_TOLERANCE, judgeDeployed } from './judge-deployed';

const shifted = ({ T_reference_sensor, time_offset }, x) => ({
  T_reference_sensor: nudge(T_reference_sensor, [x, 0, 0, 0, 0, 0]),
  time_offset,
});
const check = (sensors, deployedOf) =>
  judgeDeployed(sensors, deployedOf, { against: 'a', tolerance: DEFAULT_TOLERANCE });

it.each([
  [0.001, 0.0099, 'pass'],
  [0.001, -0.0101, 'warn'],
  [0.001, 0.0199, 'warn'],
  [0.001, -0.0201, 'fail'],
  [0.01, 0.029, 'pass'],
  [0.01, 0.059, 'warn'],
  [0.01, 0.061, 'fail'],
])('with a std of %d m judges an error of %d m as %s', (std, error, status) => {
  const sensor = exampleSensor({ axes: axesWith({ x: { status: 'estimated', std } }) });
  const { verdict, sensors } = check([sensor], () => shifted(sensor, error));
  expect(sensors[0].axes.x).toMatchObject({ status, error: expect.closeTo(error, 9) });
  expect(verdict).toBe(status);
});

it.each(['unobservable', 'fixed'])('does not vouch for an axis that is %s', (status) => {
  const sensor = exampleSensor({ axes: axesWith({ x: { status, std: null } }) });
  const { verdict, sensors } = check([sensor], () => shifted(sensor, 5));
  expect([verdict, sensors[0].axes.x.status]).toEqual(['partial', 'unchecked']);
});

it('passes a calibration that states no time offset on its mount alone', () => {
  const { T_reference_sensor } = exampleSensor();
  const { verdict, sensors } = check([exampleSensor()], () => ({ T_reference_sensor }));
  expect([verdict, sensors[0].axes.time]).toEqual(['pass', { status: 'unchecked', because: 'not stated' }]);
});

it('is partial when the deployed calibration leaves a sensor out', () => {
  const sensors = [exampleSensor(), exampleSensor({ frame: 'new' })];
  expect(check(sensors, (frame) => (frame === 'new' ? undefined : sensors[0])).verdict).toBe('partial');
});

it.each(['inconclusive', 'fail'])('is %s when the measurement itself is', (verdict) => {
  const sensor = exampleSensor(withheld(verdict, [], []));
  expect(check([sensor], () => sensor).verdict).toBe(verdict);
});
