import { expect, it } from '@jest/globals';
import { CONTAINERS, fileWith, folderWith } from '@rigcal/recording/testing';
import { placed, simulate, spinning } from '@rigcal/sim';
import { inspect } from './info-inspect';
import { formatInfo } from './info-text';

const YEARS = 268_240_000n * 10n ** 9n;
const lidar = { kind: 'lidar', frame: 'top', pattern: spinning(16, 180), driver: 'velodyne', mount: placed([0, 0, 0]) };
const imu = { kind: 'imu', frame: 'imu', rate: 100, mount: placed([0, 0, 0]) };

function bagOf(sensors, kind = 'handheld', duration = 5) {
  const { messages } = simulate({ seed: 1, duration, scene: { kind: 'room' }, motion: { kind }, sensors });
  return CONTAINERS['bare MCAP'](folderWith(), [...messages()]);
}

it('shows rates, gaps, units, time conventions and clocks', async () => {
  const ptp = {
    ...lidar,
    frame: 'ptp',
    driver: 'hesai',
    pattern: spinning(4, 90, -5),
    clock: { offsetNs: -37n * 10n ** 9n },
  };
  const odd = { ...imu, forceUnit: 'g', rateUnit: 'deg/s', gaps: [[1, 1.5]], clock: { offsetNs: YEARS } };
  const info = await inspect(await bagOf([lidar, ptp, odd]), {});
  expect(JSON.parse(JSON.stringify(info))).toMatchObject({
    reference: 'top',
    sensors: [
      {
        rate: expect.closeTo(100),
        gaps: { count: 1, longest: expect.closeTo(0.51) },
        clock: { rough_time_offset: expect.closeTo(Number(YEARS) / 1e9, 1) },
        imu: { units: { gyro: 'deg/s', accel: 'g' } },
      },
      {
        clock: { rough_time_offset: expect.closeTo(-37) },
        lidar: { timing: { convention: { unit: 's', origin: 'absolute' } } },
      },
      { rate: expect.closeTo(10), gaps: { count: 0 }, lidar: { stamp_at: 'end', beams: { field: 'ring' } } },
    ],
  });
  expect(formatInfo(info)).toMatch(
    /1 gaps, the longest 510 ms.*\(8.5 years\) behind top's.*37.0 s ahead of top's, as TAI/s,
  );
});

it.each([
  ['handheld', [lidar, imu], 'sufficient'],
  ['rover', [lidar, imu], 'one_axis'],
  ['straight', [lidar, imu], 'no_turning'],
  ['still', [lidar, imu], 'still'],
  ['handheld', [lidar], 'moving'],
])('judges the motion %s', async (kind, sensors, verdict) => {
  expect((await inspect(await bagOf(sensors, kind), {})).motion.verdict).toBe(verdict);
});

it('shows the effect of a time range and of overrides', async () => {
  const params = fileWith('rig.yaml', '/**:\n  ros__parameters:\n    sensors.top.time_field: none\n');
  const { sensors } = await inspect(await bagOf([lidar], 'still', 3), { params, start: 1, duration: 0.95 });
  expect(sensors).toMatchObject([{ messages: 10, lidar: { timing: { kind: 'inferred' } } }]);
});

it('lists what a bag without a LiDAR holds, with names that cannot steer a terminal', async () => {
  const text = formatInfo(await inspect(await bagOf([{ ...imu, topic: '/imu\x1b[2J' }], 'still', 1), {}));
  expect(text).toMatch(
    /100 {2}\/imu\ufffd\[2J {2}sensor_msgs\/msg\/Imu\n\nwarning: no point cloud was found; record the PointCloud2/,
  );
});
