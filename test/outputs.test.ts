import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { serializeResult } from '@rigcal/report';
import { exampleResult } from '@rigcal/report/testing';
import { smallRig, writeBag } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, node, rigcal, write } = createWorkspace();

const BEFORE = {
  'report.html': 'the previous report',
  'result.json': serializeResult(exampleResult({ reference: 'before' })),
  'run.mcap': 'the previous record',
  'trajectory.tum': 'the previous trajectory',
};
const contents = () =>
  Object.fromEntries(
    readdirSync(path('out'), { withFileTypes: true }).map((entry) => [
      entry.name,
      entry.isFile() ? readFileSync(path('out', entry.name), 'utf8') : 'a folder',
    ]),
  );

/** No file may grow past this many blocks of 512 bytes, which cuts a write short as a full disk does. */
const withRoomFor = (blocks, command) =>
  spawnSync('sh', ['-c', `ulimit -f ${blocks} && exec "$0" ${command}`, process.execPath], {
    cwd: path(),
    encoding: 'utf8',
  });

beforeAll(async () => {
  await writeBag({ ...smallRig(), duration: 2 }, path('rig.mcap'));
  mkdirSync(path('bag'));
  cpSync(path('rig.mcap'), path('bag', 'part.mcap'));
  symlinkSync('out', path('alias'));
  write('params.yaml', '/**/scan_ingest:\n  ros__parameters:\n    guess: out/result.json\n');
  write('next.json', serializeResult(exampleResult({ reference: 'next' })));
  // Sends itself a signal just before the given call of a function of node:fs or node:fs/promises.
  write(
    'save.mjs',
    `import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    import { readResult, writeResult } from './dist/index.js';
    let [signal, name = 'open', calls] = process.argv.slice(2);
    const owner = name.endsWith('Sync') ? fs : fs.promises;
    const original = owner[name];
    owner[name] = (...args) => (--calls === 0 && process.kill(process.pid, signal), original(...args));
    syncBuiltinESMExports();
    await writeResult('out', await readResult('next.json')).catch(({ message }) => console.log(message));`,
  );
});

beforeEach(() => {
  rmSync(path('out'), { recursive: true, force: true });
  mkdirSync(path('out'));
  for (const [name, text] of Object.entries(BEFORE)) write(`out/${name}`, text);
});

describe('on a full disk', () => {
  it.each([
    'calibrate rig.mcap --out out',
    'align a.pcd b.pcd --out out',
    'odometry rig.mcap --out out',
    'demo --out out',
    'launch odometry.launch.yaml bag:=rig.mcap --record out/run.mcap',
  ])('%s says so before it starts', (command) => {
    const stderr = 'error: out: cannot be written: file too large\n';
    expect(withRoomFor(100, `dist/cli.js ${command}`)).toMatchObject({ status: 2, stdout: '', stderr });
    expect(contents()).toEqual(BEFORE);
  });

  it('keeps the previous pair when there is room for result.json but not for the report', () => {
    expect(withRoomFor(100, 'save.mjs').stdout).toBe('out/report.html: cannot be written: file too large\n');
    expect(contents()).toEqual(BEFORE);
  });

  it.each(['--out out/trajectory.tum', '> printed.yaml'])('tells of an export cut short: %s', (where) => {
    const { status, stderr } = withRoomFor(1, `dist/cli.js export next.json --format lio-sam ${where}`);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('cannot be written') });
    expect(contents()).toEqual(BEFORE);
  });
});

describe('when stopped', () => {
  async function stopAtWork(signal, command) {
    const child = spawn(process.execPath, ['dist/cli.js', ...command.split(' ')], { cwd: path() });
    await once(child.stderr, 'data');
    child.kill(signal);
    await once(child, 'exit');
  }

  it.each(['SIGINT', 'SIGKILL'])('by %s at work, leaves the folder as it was', async (signal) => {
    await stopAtWork(signal, 'calibrate rig.mcap --out out');
    await stopAtWork(signal, 'launch replay.launch.yaml bag:=rig.mcap out:=out rate:=0.5');
    expect(contents()).toEqual(BEFORE);
  });

  it.each(['SIGINT', 'SIGTERM'])('by %s while saving, leaves the folder as it was', (signal) => {
    expect(node('save.mjs', signal, 'open', '2').signal).toBe(signal);
    expect(contents()).toEqual(BEFORE);
  });

  it.each(['1', '2', '3'])('by SIGKILL before rename %s, leaves no report beside another result', (call) => {
    expect(node('save.mjs', 'SIGKILL', 'renameSync', call).signal).toBe('SIGKILL');
    const { 'result.json': result, 'report.html': report } = contents();
    const isAsBefore = result === BEFORE['result.json'] && report === BEFORE['report.html'];
    expect(isAsBefore || report === undefined).toBe(true);
    expect(JSON.parse(result).version).toBe(1);
  });

  it('by SIGKILL while recording, keeps the previous record, and tidies up in the next run', async () => {
    const command = 'launch odometry.launch.yaml bag:=rig.mcap --record out/run.mcap';
    await stopAtWork('SIGKILL', `${command} rate:=0.5`);
    expect(contents()).toMatchObject(BEFORE);
    expect(rigcal(...command.split(' '), 'duration:=0.3').status).toBe(0);
    expect(contents()).toEqual({ ...BEFORE, 'run.mcap': expect.stringContaining('MCAP') });
  });
});

it.each([
  'calibrate rig.mcap --guess alias/result.json --out out',
  'calibrate rig.mcap --params params.yaml --out out',
  'check rig.mcap --against out/result.json --out out',
  'align a.pcd b.pcd --guess out/result.json --out out',
  'export out/result.json --format urdf --out out/result.json',
  'launch replay.launch.yaml bag:=rig.mcap guess:=out/result.json out:=out',
  'launch odometry.launch.yaml bag:=rig.mcap --record ./rig.mcap',
  'launch odometry.launch.yaml bag:=bag --record bag/part.mcap',
  'launch odometry.launch.yaml bag:=bag params:=params.yaml --record params.yaml',
])('%s refuses to replace its input', (command) => {
  const stderr = expect.stringMatching(/^error: \S+: is an input of this run.*\n$/);
  expect(rigcal(...command.split(' '))).toMatchObject({ status: 2, stderr });
  expect(contents()).toEqual(BEFORE);
});

it("writes into the recording's own folder, twice, and leaves the recording alone", () => {
  const run = () => rigcal('odometry', 'bag', '--out', 'bag', '--duration', '0.3').status;
  expect([run(), run()]).toEqual([0, 0]);
  expect(readFileSync(path('bag', 'part.mcap')).equals(readFileSync(path('rig.mcap')))).toBe(true);
});

it('keeps the permissions of a file that it replaces', () => {
  chmodSync(path('out', 'result.json'), 0o600);
  node('save.mjs');
  expect(contents()['result.json']).toContain('"next"');
  expect(statSync(path('out', 'result.json')).mode & 0o777).toBe(0o600);
});

it('opens no socket and loads no ROS for a recording, even where ROS is sourced', () => {
  write(
    'offline.cjs',
    `process.env.AMENT_PREFIX_PATH = '/opt/ros/humble';
    const refuse = () => process.abort();
    const [net, dgram] = [require('node:net'), require('node:dgram')];
    net.Server.prototype.listen = net.Socket.prototype.connect = dgram.Socket.prototype.bind = refuse;
    const { dlopen } = process;
    process.dlopen = (...args) => (args[1].includes('rclnodejs') ? refuse() : dlopen(...args));`,
  );
  const run = node('-r', './offline.cjs', 'dist/cli.js', 'launch', 'odometry.launch.yaml', 'bag:=rig.mcap');
  expect(run.status).toBe(0);
});
