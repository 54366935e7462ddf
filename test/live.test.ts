import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { errorsOf } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, node } = createWorkspace('test/testing/live-scenarios.ts');

function liveThrough(scenario) {
  const { status, stdout, stderr } = node('dist/live-scenarios.js', scenario, path(scenario));
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

function expectMountsTrue({ sensors }, truth) {
  for (const sensor of sensors) {
    const errors = errorsOf(
      sensor,
      truth.sensors.find(({ frame }) => frame === sensor.frame),
    );
    AXES.slice(0, 6).forEach((axis, index) => expect(Math.abs(errors[index])).toBeLessThan(5 * sensor.axes[axis].std));
  }
}

it.each([
  ['side knocked', 'lidar_side'],
  ['reference knocked', 'lidar_top'],
])('%s: names it within 5 s, and calibrates it anew', (scenario, frame) => {
  const { raised, settled, result, truth, knockedAt } = liveThrough(scenario);
  expect(raised).toMatchObject({ level: 'error', values: { frames: frame, axes: expect.stringContaining('roll') } });
  expect(settled.level).toBe('warning');
  expect(Math.abs(result.sensors[1].moved_at - knockedAt)).toBeLessThan(1.5);
  expectMountsTrue(result, truth);
});

describe('through a run of faults', () => {
  let seen;
  beforeAll(() => void (seen = liveThrough('faults')));
  const said = (pattern) => expect(seen.notices).toContainEqual(expect.stringMatching(pattern));

  it('adopts a late sensor, and names the clouds that it leaves out', () => {
    expect(seen.rig.sensors.map(({ name }) => name).sort()).toEqual(['imu_link', 'lidar_side', 'lidar_top']);
    said(/\/points_merged is left out: it looks merged/);
    said(/\/front\/depth\/points is left out: it looks like a depth camera/);
    expectMountsTrue(seen.first, seen.truth);
  });

  it('reports a sensor that stops, and again when it is back', () => {
    expect(seen.stopped.level).toBe('error');
    said(/\/lidar_side\/points: it is back after 2/);
  });

  it('outlives a solver that is killed', () => said(/spline_calibration: a solve failed.*SIGKILL/));

  it('follows a clock that goes back, and keeps the mount', () => {
    said(/\/imu_link\/data: its clock went back by 3600/);
    expect(seen.behind.sensors[0].time_offset).toBeCloseTo(3600 + seen.truth.sensors[1].time_offset, 2);
    said(/\/lidar_top\/points: its clock went back by 2/);
    expect(seen.last.sensors[0].time_offset).toBeCloseTo(seen.truth.sensors[1].time_offset, 2);
    expectMountsTrue(seen.last, seen.truth);
  });

  it('counts what it drops under overload', () => expect(Number(seen.overloaded.values.dropped)).toBeGreaterThan(0));

  it('takes none of it for a move', () => expect(seen.moves).toEqual([]));

  it('starts again from the last good calibration', () => {
    expect(seen.restored).toEqual(seen.last);
    expect(JSON.parse(readFileSync(path('faults', 'result.json'), 'utf8')).verdict).toBe('pass');
  });
});

it('reports a lost GPU, and goes on with a new device', () => {
  const { devices, resumed, notices } = liveThrough('lost GPU');
  expect(notices).toContainEqual(expect.stringMatching(/gpu_odometry failed, and starts again in 1 s: the GPU/));
  expect({ devices, level: resumed.level }).toEqual({ devices: 2, level: 'ok' });
});

it('says what is missing for a live launch without ROS', () => {
  const unsourced = 'data:text/javascript,delete process.env.AMENT_PREFIX_PATH';
  const run = node('--import', unsourced, 'dist/cli.js', 'launch', 'live.launch.yaml');
  expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/needs ROS 2, and none is sourced/) });
});
