import { appendFileSync, copyFileSync, existsSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { nudge } from '@rigcal/geometry';
import { judgeDeployed } from '@rigcal/report';
import { smallRig, writeBag } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, rigcal, write } = createWorkspace();
const resultIn = (folder) => JSON.parse(readFileSync(path(folder, 'result.json'), 'utf8'));
const check = (out, ...options) =>
  rigcal('check', 'rig.mcap', '--out', out, '--backend', 'cpu', '--reference', 'lidar_top', ...options);
const statuses = ({ axes }) => AXES.map((axis) => axes[axis].status);
const wrongBy = ({ T_reference_sensor, time_offset }, errors) => ({
  T_reference_sensor: nudge(T_reference_sensor, errors),
  time_offset: time_offset + errors[6],
});

let truth, run, measured, detectable;
const truthOf = (frame) => truth.sensors.find((sensor) => sensor.frame === frame);

beforeAll(async () => {
  truth = await writeBag({ ...smallRig(), tfStatic: true }, path('rig.mcap'));
  run = check('true');
  measured = resultIn('true');
  const { sensors } = judgeDeployed(measured.sensors, truthOf, measured.check);
  detectable = Object.fromEntries(sensors.map(({ frame, axes }) => [frame, AXES.map((axis) => axes[axis].detectable)]));
});

describe('check', () => {
  it("passes a true /tf_static, and leaves the clocks, which it doesn't state, unchecked", () => {
    expect(run.stdout).toContain('Check of /tf_static: pass');
    expect(run.status).toBe(0);
    expect(measured.check.sensors.map(statuses)).toEqual(Array(2).fill([...Array(6).fill('pass'), 'unchecked']));
    expect(existsSync(path('true', 'report.html'))).toBe(true);
  });

  it.each(AXES)('fails an error in %s just above the detectable one, on that axis alone', (axis) => {
    for (const sign of [1, -1]) {
      const errors = (frame) => detectable[frame].map((size, at) => (AXES[at] === axis ? 1.01 * sign * size : 0));
      const { sensors } = judgeDeployed(
        measured.sensors,
        (frame) => wrongBy(truthOf(frame), errors(frame)),
        measured.check,
      );
      expect(sensors.map(statuses)).toEqual(Array(2).fill(AXES.map((other) => (other === axis ? 'fail' : 'pass'))));
    }
  });

  it('is not steered by the file under test, even where that calls its axes fixed', () => {
    const entries = truth.sensors.map((sensor) => {
      const { T_reference_sensor: T, time_offset } = wrongBy(
        sensor,
        detectable[sensor.frame].map((size) => 1.01 * size),
      );
      return [sensor.frame, { xyz: T.translation, quaternion: T.rotation, time_offset, fixed: AXES }];
    });
    write('wrong.yaml', JSON.stringify(Object.fromEntries(entries)));
    const { status, stdout } = check('wrong', '--against', 'wrong.yaml');
    expect(resultIn('wrong').check.sensors.map(statuses)).toEqual(Array(2).fill(Array(7).fill('fail')));
    expect(stdout).toMatch(/Wrong in x by .* and time by/);
    expect(status).toBe(1);
  });

  it('warns of its own URDF under a tolerance finer than the change made to it', () => {
    const urdf = rigcal('export', 'true/result.json', '--format', 'urdf', '--parent', 'base_link').stdout;
    const raised = (_, start, z) => `${start}${Number(z) + 0.045}`;
    write('robot.urdf', urdf.replace(/(<child link="imu_link"\/>\s*<origin xyz="\S+ \S+ )([^"]+)/, raised));
    const options = ['--against', 'robot.urdf', '--tolerance-m', '0.03', '--exclude', '/lidar_side/points', '--strict'];
    expect(check('urdf', ...options).status).toBe(1);
    const { verdict, sensors } = resultIn('urdf').check;
    expect([verdict, ...statuses(sensors[0])].join(' ')).toBe('warn pass pass warn pass pass pass unchecked');
  });

  it('asks for a file when the recording has no /tf_static', async () => {
    await writeBag({ ...smallRig(), duration: 0.3 }, path('bare.mcap'));
    const { status, stderr } = rigcal('check', 'bare.mcap', '--out', 'bare');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/bare.mcap: has no \/tf_static; .*--against/)]);
  });
});

describe('verify', () => {
  it('accepts a result with its recording under another name, and not with a changed one', () => {
    copyFileSync(path('rig.mcap'), path('moved.mcap'));
    expect(rigcal('verify', 'true/result.json', 'moved.mcap')).toMatchObject({ status: 0 });
    appendFileSync(path('moved.mcap'), '\0');
    const { status, stdout } = rigcal('verify', 'true/result.json', 'moved.mcap');
    expect([status, stdout]).toEqual([
      1,
      expect.stringContaining('moved.mcap is not a file that the result was made from'),
    ]);
  });

  it.each([
    ["the rig's verdict", (result) => (result.verdict = 'partial'), /the rig's verdict is "partial"/],
    ["a sensor's verdict", ({ sensors }) => (sensors[0].verdict = 'partial'), /imu_link: verdict is "partial"/],
    ['a std', ({ sensors }) => (sensors[1].axes.yaw.std *= 0.9), /lidar_side: axes.yaw.std/],
    ['the held-out residuals', ({ sensors }) => (sensors[0].evidence.holdout.held_out.rms *= 5), /gives "fail"/],
    ['a control', ({ sensors }) => (sensors[1].evidence.controls[0].forward = 0), /axes.x.status is "estimated"/],
    ['the evidence, to none', ({ sensors }) => (sensors[0].evidence = null), /gives "inconclusive"/],
    ['the evidence, to nonsense', ({ sensors }) => sensors[0].evidence.marginal_covariance.fill(-1), /imu_link/],
    ["the check's verdict", (result) => (result.check.verdict = 'warn'), /check.verdict is "warn"/],
    [
      'the deployed mount',
      (result) => (result.check.sensors[0].deployed.T_reference_sensor.translation[0] += 1),
      /gives "fail"/,
    ],
  ])('rejects an edit of %s', (_, edit, message) => {
    const result = resultIn('true');
    edit(result);
    write('edited.json', JSON.stringify(result));
    expect(rigcal('verify', 'edited.json')).toMatchObject({ status: 1, stdout: expect.stringMatching(message) });
  });

  it('refuses a file that breaks the schema', () => {
    write('broken.json', JSON.stringify({ ...measured, verdict: 'great' }));
    expect(rigcal('verify', 'broken.json')).toMatchObject({ status: 2, stderr: expect.stringMatching(/verdict/) });
  });
});
