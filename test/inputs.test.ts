import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { CONTAINERS, folderWith } from '@rigcal/recording/testing';
import { errorsOf, LAYOUTS, simulate, smallRig } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, rigcal } = createWorkspace();

/** The same rays and noise, published by another driver. */
function recorded(driver) {
  const rig = { ...smallRig(), duration: 4, tfStatic: true };
  const sensors = rig.sensors.map((sensor) => (sensor.kind === 'lidar' ? { ...sensor, driver } : sensor));
  return [...simulate({ ...rig, sensors }).messages()];
}

async function calibrate(container, driver) {
  const bag = await CONTAINERS[container](folderWith(), recorded(driver));
  const run = rigcal('calibrate', bag, '--out', 'out', '--reference', 'lidar_top', '--backend', 'cpu');
  expect(run).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });
  return JSON.parse(readFileSync(path('out', 'result.json'), 'utf8')).sensors;
}

let first;
beforeAll(async () => {
  first = await calibrate('bare MCAP', 'ouster');
});

const timed = Object.keys(LAYOUTS).filter((driver) =>
  LAYOUTS[driver].fields.some((field) => field[3].includes('seconds')),
);

// Containers hand over the same bytes whatever the layout, so each is paired with one layout and not with all.
const containers = Object.keys(CONTAINERS).filter((name) => !/pages|without|log/.test(name));
const pairs = containers.map((container, k) => [container, timed[k % timed.length]]);

it.each([...pairs.slice(1), ['ROS 1', 'livox-custom']])(
  'calibrates from %s in the layout %s to within one std',
  async (container, driver) => {
    const sensors = await calibrate(container, driver);
    expect(sensors.map(({ frame }) => frame)).toEqual(['imu_link', 'lidar_side']);
    for (const [k, sensor] of sensors.entries()) {
      const stds = errorsOf(sensor, first[k]).map(
        (difference, axis) => Math.abs(difference) / first[k].axes[AXES[axis]].std,
      );
      expect(Math.max(...stds)).toBeLessThan(1);
    }
  },
);

it('ends with a clear message when a compressed bag has nowhere to be unpacked', async () => {
  const bag = await CONTAINERS['MCAP compressed by file'](folderWith(), recorded('ouster').slice(0, 50));
  const options = { encoding: 'utf8', env: { ...process.env, TMPDIR: path('absent') } };
  expect(spawnSync(process.execPath, [path('dist', 'cli.js'), 'info', bag], options)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/bag_0.mcap.zstd: cannot be unpacked in .*absent .*set TMPDIR/),
  });
});
