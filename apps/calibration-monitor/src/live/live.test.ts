import { expect, it } from '@jest/globals';
import { DEFAULT_LIMITS } from '@rigcal/evidence';
import { axesWith, exampleSensor } from '@rigcal/report/testing';
import { Alarms } from './alarms';
import { coach } from './coaching';
import { LiveResult } from './live-result';

const moved = (sensor, at = 10) => ({ event: 'moved', sensor, at, change: { yaw: -0.01, z: 0.03 } });
const steady = (despite, at = 10) => ({ event: 'steady', sensor: 'imu', despite, at });

it.each([
  ['the pair, with no third sensor to tell', [moved('side')], 'side or top'],
  ['the sensor, if another held still', [moved('side'), steady('side')], 'side'],
  ['the pair, if the other held still at another time', [moved('side', 99), steady('side')], 'side or top'],
  ['the reference, if two moved at once', [moved('side'), moved('imu', 11)], 'top'],
])('blames %s', (_, events, blamed) => {
  const alarms = new Alarms();
  for (const event of events) alarms.hear(event);
  expect(alarms.health('top', () => undefined)).toMatchObject({
    level: 'error',
    message: `${blamed} has moved: yaw by 0.573 °, z by 30.0 mm. Keep the rig moving`,
  });
});

it('gives the progress of each axis, and the motion that helps the weakest', () => {
  const unobservable = { status: 'unobservable', std: null };
  const covariance = Object.assign(Array(49).fill(0), { 0: 0.02 ** 2, 16: 0.15 ** 2 });
  const evidence = { method: 'spline', limits: DEFAULT_LIMITS };
  const axes = axesWith({ x: unobservable, z: unobservable });
  expect(coach('imu', exampleSensor({ verdict: 'partial', axes, covariance, evidence }))).toMatchObject({
    message: 'still to go: x 75%, z 10%. Next, rock the rig about its x or y axis',
    values: { x: '75%', y: '100%' },
  });
});

it('gives no pass while a sensor of the rig is not solved', () => {
  const live = new LiveResult(undefined);
  const sensors = ['top', 'imu', 'late'].map((name) => ({ name, kind: 'lidar', topic: `/${name}` }));
  expect(live.take({ event: 'rig', reference: 'top', sensors })).toBeUndefined();
  expect(live.take(exampleSensor())).toMatchObject({
    verdict: 'partial',
    sensors: [{ verdict: 'pass' }, { frame: 'late', verdict: 'inconclusive' }],
  });
  expect(live.take(exampleSensor())).toBeUndefined();
  expect(live.take(exampleSensor({ frame: 'late' })).verdict).toBe('pass');
  expect(
    live.take({ event: 'rig', reference: 'top', sensors: [...sensors, { name: 'next', kind: 'imu', topic: '/next' }] })
      .sensors,
  ).toHaveLength(3);
});
