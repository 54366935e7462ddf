import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { errorsOf, simulate, smallRig, writeBag } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, node, rigcal } = createWorkspace('test/testing/replay-over.ts');
const BAG = 'my $(env HOME) rig.mcap';
const saved = (folder) => readFileSync(path(folder, 'result.json'), 'utf8');
let truth, run;

beforeAll(async () => {
  truth = await writeBag(smallRig(), path(BAG));
  run = rigcal('calibrate', BAG, '--out', 'out', '--reference', 'lidar_top', '--backend', 'cpu');
});

it('calibrates a simulated rig with no guess, to within four stds', () => {
  expect(run).toMatchObject({ status: 0, stdout: expect.stringMatching(/imu_link.*lidar_side.*Verdict: pass/s) });
  const { sensors } = JSON.parse(saved('out'));
  expect(sensors.map(({ frame }) => frame)).toEqual(['imu_link', 'lidar_side']);
  for (const sensor of sensors) {
    const errors = errorsOf(
      sensor,
      truth.sensors.find(({ frame }) => frame === sensor.frame),
    );
    AXES.forEach((axis, index) => expect(Math.abs(errors[index])).toBeLessThan(4 * sensor.axes[axis].std));
  }
});

it('says which backend it took, and records where the result came from', () => {
  expect(run.stderr).toContain('backend: cpu');
  const scans = [...simulate(smallRig()).messages()].filter(({ topic }) => topic === '/lidar_top/points');
  const { provenance } = JSON.parse(saved('out'));
  expect(provenance).toMatchObject({
    backend: 'cpu',
    inputs: [{ path: expect.stringContaining(BAG), sha256: expect.stringMatching(/^[0-9a-f]{64}$/) }],
    settings: { map_registration: { max_translation_std: 0.015 } },
    counters: { scan_ingest: { lidar_top: scans.length } },
  });
});

it.each(['cdr', 'delays 1', 'delays 2'])('gives the same bytes over the transport: %s', (transport) => {
  const { status, stdout, stderr } = node('dist/replay-over.js', BAG, ...transport.split(' '));
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toBe(saved('out'));
});

it('gives the same bytes from the launch file, saved by the monitor', () => {
  const args = [`bag:=${BAG}`, 'out:=launched', 'reference:=lidar_top', 'backend:=cpu'];
  const { status, stdout } = rigcal(
    'launch',
    'replay.launch.yaml',
    ...args,
    '--echo',
    'calibration/imu_link/time_offset',
  );
  expect(status).toBe(0);
  expect(saved('launched')).toBe(saved('out'));
  const [imu] = JSON.parse(saved('out')).sensors;
  expect(stdout).toBe(`--- # /rigcal/calibration/imu_link/time_offset\ndata: ${imu.time_offset}\n`);
});
