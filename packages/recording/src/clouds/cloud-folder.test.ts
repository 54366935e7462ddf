import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { toNanoseconds } from '@rigcal/messages';
import { readAll } from '../testing/samples';
import { folderWith } from '../testing/scratch';

const scan = (points) => new Uint8Array(16 * points);
const clouds = async (path) =>
  (await readAll(path)).messages.flatMap(({ message }) =>
    'width' in message ? [[message.width, toNanoseconds(message.header.stamp)]] : [],
  );

it('plays cloud files in the order of their numbers, at 10 Hz', async () => {
  const folder = folderWith({ 'scan10.bin': scan(3), 'scan2.bin': scan(2), 'scan1.bin': scan(1), 'notes.txt': '' });
  expect(await clouds(folder)).toEqual([
    [1, 0n],
    [2, 100_000_000n],
    [3, 200_000_000n],
  ]);
});

it('takes times from names that are timestamps', async () => {
  const folder = folderWith({ '1700000000.5.bin': scan(2), '1700000000.25.bin': scan(1) });
  expect(await clouds(folder)).toEqual([
    [1, 1_700_000_000_250_000_000n],
    [2, 1_700_000_000_500_000_000n],
  ]);
});

it("takes times from the points' own", async () => {
  const pcd = (time) => `FIELDS x y z t\nSIZE 4 4 4 8\nPOINTS 2\nDATA ascii\n1 0 0 ${time}\n0 1 0 ${time + 0.0625}\n`;
  const folder = folderWith({ 'a.pcd': pcd(1_700_000_000), 'b.pcd': pcd(1_700_000_000.125) });
  expect(await clouds(folder)).toEqual([
    [2, 1_700_000_000_000_000_000n],
    [2, 1_700_000_000_125_000_000n],
  ]);
});

it('reads a sequence of KITTI odometry', async () => {
  const folder = folderWith({
    'velodyne/000000.bin': scan(1),
    'velodyne/000001.bin': scan(2),
    'times.txt': '0.0e+00\r\n1.04e-01\r\n',
  });
  expect(await clouds(folder)).toEqual([
    [1, 0n],
    [2, 104_000_000n],
  ]);
});

const times = (...fractions) => fractions.map((fraction) => `2011-09-26 13:00:00.${fraction}\n`).join('');
const DRIVE = {
  'calib_imu_to_velo.txt': 'calib_time: today\nR: 0 -1 0 1 0 0 0 0 1\nT: -0.8 0.3 -0.7\n',
  'drive/velodyne_points/data/0000000001.bin': scan(1),
  'drive/velodyne_points/timestamps.txt': times('050000000', '150000000', '250000000'),
  'drive/velodyne_points/timestamps_start.txt': times('000000000', '100000001', '200000000'),
  'drive/oxts/data/0000000000.txt': Array.from({ length: 30 }, (_, k) => k).join(' '),
  'drive/oxts/timestamps.txt': times('17'),
};

it("reads a KITTI drive: each sweep's start, the IMU and its mount", async () => {
  const drive = join(folderWith(DRIVE), 'drive');
  const sweeps = [[1, 1_317_042_000_100_000_001n]];
  expect([await clouds(drive), await clouds(join(drive, 'velodyne_points', 'data'))]).toEqual([sweeps, sweeps]);
  const byTopic = Object.fromEntries((await readAll(drive)).messages.map(({ topic, message }) => [topic, message]));
  expect(byTopic['/oxts/imu']).toMatchObject({
    linear_acceleration: { x: 11, y: 12, z: 13 },
    angular_velocity: { x: 17, y: 18, z: 19 },
  });
  expect(byTopic['/tf_static'].transforms).toMatchObject([
    {
      header: { frame_id: 'velodyne' },
      child_frame_id: 'oxts',
      transform: { translation: { x: -0.8 }, rotation: { z: expect.closeTo(Math.SQRT1_2) } },
    },
  ]);
});

it.each([
  ['1\nsoon\n', /times.txt: line 2 is neither seconds nor a date/],
  ['1\n', /times.txt: its 1 lines give no time for 1.bin/],
])('refuses the timestamps %j', async (list, message) => {
  await expect(clouds(folderWith({ '0.bin': scan(1), '1.bin': scan(1), 'times.txt': list }))).rejects.toThrow(message);
});
