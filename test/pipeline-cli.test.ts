import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { toNanoseconds } from '@rigcal/messages';
import { simulate, smallRig, writeBag } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, rigcal, write } = createWorkspace();
const read = (...parts) => readFileSync(path(...parts), 'utf8');
const poses = (folder) => read(folder, 'trajectory.tum').trimEnd().split('\n');
const parameters = (line) => `/**:\n  ros__parameters:\n    ${line}\n`;

// Frames that YAML would read as a number and a boolean.
const [top, side, imu] = smallRig().sensors;
const sensors = [
  { ...top, frame: '123', topic: '/top' },
  { ...side, frame: 'yes', topic: '/side', driver: 'ouster' },
  { ...imu, topic: '/imu' },
];
const rig = { ...smallRig(), duration: 3, sensors };

beforeAll(async () => {
  await writeBag(rig, path('rig.mcap'));
  await writeBag({ ...rig, duration: 2, motion: { kind: 'still' } }, path('still.mcap'));
  write('notes.mcap', 'not a bag');
  write('typo.yaml', parameters('bakend: cpu'));
});

describe('odometry', () => {
  it.each(['123', 'yes'])('writes a pose for each scan of the LiDAR named %s, from the identity', (frame) => {
    const scans = [...simulate(rig).messages()].filter(({ message }) => message.header.frame_id === frame);
    const { status, stdout } = rigcal('odometry', 'rig.mcap', '--out', frame, '--reference', frame);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(`poses of ${frame}`) });
    const stamps = poses(frame).map((line) => BigInt(line.split(' ')[0].replace('.', '')));
    expect(stamps).toEqual(scans.map(({ message }) => toNanoseconds(message.header.stamp)));
    expect(poses(frame)[0]).toMatch(/^\d+\.\d{9}( 0\.0+){6} 1\.0+$/);
  });

  it('takes a time range from a parameter file, and lets an option override it', () => {
    write('range.yaml', parameters('{ start: 0.55, duration: 1.0, include: [/top] }'));
    expect(rigcal('odometry', 'rig.mcap', '--out', 'file', '--params', 'range.yaml').status).toBe(0);
    expect(rigcal('odometry', 'rig.mcap', '--out', 'both', '--params', 'range.yaml', '--duration', '0.5').status).toBe(
      0,
    );
    expect(poses('file')).toHaveLength(10);
    expect(poses('both')).toEqual(poses('file').slice(0, 5));
  });
});

describe('calibrate', () => {
  const statusAndVerdict = (bag, ...options) => {
    const { status } = rigcal('calibrate', bag, '--out', 'verdict', '--reference', '123', ...options);
    return [status, JSON.parse(read('verdict', 'result.json')).verdict];
  };

  it('exits with 0 on a partial result, or 1 when strict', () => {
    const options = ['--exclude', '/imu', '--max-time-std', '1e-9'];
    expect(statusAndVerdict('rig.mcap', ...options)).toEqual([0, 'partial']);
    expect(statusAndVerdict('rig.mcap', ...options, '--strict')).toEqual([1, 'partial']);
  });

  it('shares out its work among the stages of a profile, and gives the same result', () => {
    const calibrate = (out, ...options) =>
      rigcal('calibrate', 'still.mcap', '--out', out, '--backend', 'gpu', '--duration', '0.8', ...options);
    calibrate('plain');
    const { stderr } = calibrate('profiled', '--profile');
    const column = (stage, index) => Number(stderr.match(new RegExp(`│ ${stage} +│(.*)`))[1].split('│')[index]);
    const [profiled, plain] = [JSON.parse(read('profiled', 'result.json')), JSON.parse(read('plain', 'result.json'))];
    const { gpu_odometry, map_registration } = profiled.provenance.counters;
    expect(column('reading and odometry', 3)).toBe(gpu_odometry.dispatches);
    expect(column('all', 4)).toBe(gpu_odometry.read_backs + map_registration.read_backs);
    expect(column('all', 2)).toBeGreaterThan(0);
    expect(profiled.sensors).toEqual(plain.sensors);
  });

  it('exits with 3 where nothing can be estimated', () => {
    expect(statusAndVerdict('still.mcap', '--include', '/top,/imu')).toEqual([3, 'inconclusive']);
  });
});

describe('bad input', () => {
  it.each([
    ['calibrate gone.mcap --out bad', /gone.mcap: no such file/],
    ['calibrate notes.mcap --out bad', /notes.mcap/],
    ['calibrate rig.mcap', /--out/],
    ['calibrate gone.mcap --out notes.mcap/out', /notes.mcap\/out: cannot be written/],
    ['calibrate rig.mcap --out bad --reference nowhere', /nowhere/],
    ['calibrate rig.mcap --out bad --guess gone.yaml', /gone.yaml: no such file/],
    ['calibrate rig.mcap --out bad --params typo.yaml', /typo.yaml:3: .*did you mean "backend"/],
    ['calibrate rig.mcap --out bad --backend cuda', /auto, gpu, cpu/],
    ['calibrate rig.mcap --out bad --duration 1,5', /must be a number/],
    ['calibrate rig.mcap --out bad --include /top', /\/top is the only sensor/],
    ['odometry rig.mcap --out bad --include /imu', /no point cloud was found/],
    ['odometry rig.mcap --out bad --start 100', /rig.mcap/],
    ['launch replay.launch.yaml', /give bag:=VALUE/],
    ['launch replay.launch.yaml bag=rig.mcap', /name:=value/],
    ['launch replay.launch.yaml bag:=rig.mcap out:=notes.mcap', /notes.mcap: cannot be written/],
    ['launch gone.launch.yaml', /gone.launch.yaml: no such file/],
  ])('%s gets one line and status 2', (command, cause) => {
    const { status, stdout, stderr } = rigcal(...command.split(' '));
    const lines = stderr.split('\n').filter((line) => line && !/^(note|backend):/.test(line));
    expect({ status, stdout, lines }).toEqual({ status: 2, stdout: '', lines: [expect.stringMatching(cause)] });
    expect(existsSync(path('bad', 'result.json'))).toBe(false);
  });

  it('leaves the previous result in place', () => {
    mkdirSync(path('kept'));
    write('kept/result.json', 'earlier');
    expect(rigcal('calibrate', 'notes.mcap', '--out', 'kept').status).toBe(2);
    expect(read('kept', 'result.json')).toBe('earlier');
  });
});

describe('launch', () => {
  it('names the node that waits for ever, though a GPU device is open', () => {
    write(
      'stall.yaml',
      `launch:
        - include: { file: $(find-pkg-share rigcal)/launch/odometry.launch.yaml }
        - node: { pkg: rigcal, exec: calibration_monitor, namespace: rigcal }`,
    );
    const { status, stderr } = rigcal('launch', 'stall.yaml', 'bag:=rig.mcap', 'duration:=0.3', 'backend:=gpu');
    expect(stderr).toMatch(/backend: gpu.*error: stalled: [^\n]*: \/rigcal\/calibration_monitor\n$/s);
    expect(status).toBe(70);
  });

  it('follows no other LiDAR with reference_only', () => {
    const args = ['bag:=rig.mcap', 'duration:=0.4', 'reference:=yes', 'reference_only:=true'];
    const { stdout } = rigcal('launch', 'odometry.launch.yaml', ...args, '--echo', 'yes/odometry,123/odometry');
    expect(stdout).toMatch(/child_frame_id: "?yes/);
    expect(stdout).not.toMatch(/child_frame_id: "?123/);
  });

  it('warns of an echoed topic that stayed silent', () => {
    const args = ['bag:=rig.mcap', 'duration:=0.3', '--echo', '/rigcal/yes/odometyr,yes/points'];
    const { status, stdout, stderr } = rigcal('launch', 'odometry.launch.yaml', ...args);
    expect(status).toBe(0);
    expect(stdout).toMatch(/frame_id: "?yes.*data: <\d+ bytes>/s);
    expect(stderr).toContain('did you mean "/rigcal/yes/odometry"?');
  });
});

it('exits with 0 after help or the version, and with 2 when no command is given', () => {
  expect(rigcal('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('calibrate') });
  expect(rigcal('--version')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
  expect(rigcal().status).toBe(2);
});
