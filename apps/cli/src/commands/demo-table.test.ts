import { expect, test } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { placed } from '@rigcal/sim';
import { formatComparison } from './demo-table';

const imu = { frame: 'imu', kind: 'imu', T_reference_sensor: placed([0.1, 0, 0.3], [0, 0, 90]), time_offset: 0.02 };
const truth = { reference_frame: 'top', sensors: [imu] };
const estimate = {
  ...imu,
  T_reference_sensor: placed([0.102, 0, 0], [0, 0, 89.95]),
  verdict: 'partial',
  reasons: ['Tilt the rig.'],
  axes: {
    ...Object.fromEntries(AXES.map((axis) => [axis, { status: 'estimated', std: 0.001 }])),
    z: { status: 'unobservable', std: null },
  },
};
const text = formatComparison({ verdict: 'partial', sensors: [estimate] }, truth);
const row = (axis) =>
  text
    .split('\n')
    .map((line) =>
      line
        .split('│')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )
    .find(([name]) => name === axis);

test('each axis shows truth, estimate, error and std', () => {
  expect(row('x')).toEqual(['x', '100.0 mm', '102.0 mm', '2.0 mm', '± 1.0 mm']);
  expect(row('yaw')).toEqual(['yaw', '90.000 °', '89.950 °', '-0.050 °', '± 0.057 °']);
  expect(row('time')).toEqual(['time', '20.00 ms', '20.00 ms', '0.00 ms', '± 1.00 ms']);
});

test('an unobservable axis shows its truth and the reason, but no value', () => {
  expect(row('z')).toEqual(['z', '300.0 mm', 'unobservable', '', '']);
  expect(text).toContain('- Tilt the rig.');
});

test('a sensor that the result lacks is named', () => {
  expect(formatComparison({ verdict: 'inconclusive', sensors: [] }, truth)).toContain('imu: no result');
});
