// npm run test:install. It reaches the npm registry, and the git URL gives the last commit, not the working tree.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { CONTAINERS, folderWith } from '@rigcal/recording/testing';
import { errorsOf, simulate, smallRig } from '@rigcal/sim';
import { ROOT } from '../testing/workspace';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const simulation = simulate(smallRig());

function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8', timeout: 280_000 });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
  return { stdout, stderr };
}

function pack() {
  const folder = folderWith();
  run(ROOT, 'npm', 'pack', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]);
}

function expectTrue({ sensors }) {
  expect(sensors).toHaveLength(2);
  for (const sensor of sensors) {
    const truth = simulation.truth.sensors.find(({ frame }) => frame === sensor.frame);
    expect(Math.hypot(...errorsOf(sensor, truth))).toBeLessThan(0.02);
  }
}

let bag;
// Compressed, so that reading it takes WebAssembly and every kind of worker thread.
beforeAll(async () => void (bag = await CONTAINERS['MCAP with zstd chunks'](folderWith(), [...simulation.messages()])));

describe.each([
  ["npm pack's tarball", pack],
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])('installed from %s', (_, source) => {
  const project = folderWith({ 'package.json': '{ "type": "module" }' });
  const installed = join(project, 'node_modules', 'rigcal');
  const npx = (...args) => run(project, 'npx', '--no', '--', ...args);
  const read = (...parts) => readFileSync(join(project, ...parts), 'utf8');

  beforeAll(() => {
    const tools = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
    run(project, 'npm', 'install', '--no-audit', '--no-fund', source(), ...tools);
    cpSync(join(ROOT, 'test/install/project'), project, { recursive: true });
  });

  it('holds its licences, and no source, test or path of the machine that built it', () => {
    const files = readdirSync(installed, { recursive: true }).filter(
      (file) => !file.startsWith('node_modules') && statSync(join(installed, file)).isFile(),
    );
    expect(files).toEqual(expect.arrayContaining(['LICENSE', 'README.md', 'dist/THIRD-PARTY-NOTICES.txt']));
    const belongs =
      /^((LICENSE|README.md|CHANGELOG.md|CMakeLists.txt|package.(json|xml)|packages.report.result.schema.json)$|(bin|config|docs|examples|launch)\/|dist\/[^/]+\.(js|d\.ts|txt)$)/;
    expect(files.filter((file) => !belongs.test(file))).toEqual([]);
    const code = files.filter((file) => file.startsWith('dist'));
    const builtIn = [relative('/', ROOT), '_cacache'];
    expect(
      code.filter((file) => builtIn.some((path) => read('node_modules/rigcal', file).includes(`/${path}/`))),
    ).toEqual([]);
  });

  it('runs the demo, with no noise from Node', () => {
    const { stdout, stderr } = npx('rigcal', 'demo');
    expect(stdout).toContain('Verdict: pass');
    expect(stderr).not.toMatch(/Warning|\(node:/);
  });

  it('calibrates a bag, and writes a report that carries its script and clouds', () => {
    npx('rigcal', 'calibrate', bag, '--out', 'out', '--reference', 'lidar_top');
    expectTrue(JSON.parse(read('out', 'result.json')));
    expect(read('out', 'report.html')).toMatch(/data-figure="clouds".*<script>.*three\.js.*<\/html>$/s);
    expect(npx('rigcal', 'verify', 'out/result.json', bag).stdout).toContain('verified');
  });

  it('exports a URDF, and takes it back as a guess on the GPU', () => {
    npx('rigcal', 'export', 'out/result.json', '--format', 'urdf', '--out', 'rig.urdf');
    const args = [`bag:=${bag}`, 'guess:=rig.urdf', 'backend:=gpu', 'duration:=0.5', '--record', 'run.mcap'];
    expect(npx('rigcal', 'launch', 'odometry.launch.yaml', ...args).stderr).toMatch(/backend: gpu.*wrote run.mcap/s);
  });

  it('finds an adapter with rigcal doctor', () => {
    expect(npx('rigcal', 'doctor').stdout).toMatch(/^Adapter +(?!none|one that fails)/m);
  });

  describe('a TypeScript program', () => {
    beforeAll(() => void npx('tsc'));

    it('replays a bag and subscribes to a calibration topic', () => {
      const { stdout, stderr } = run(project, process.execPath, 'replay.js', bag);
      const { heard, result } = JSON.parse(stdout);
      expectTrue(result);
      expect({ heard, stderr }).toEqual({ heard: result.sensors[0].T_reference_sensor.translation, stderr: '' });
    });

    it('runs the live nodes, which solve in processes of their own', () => {
      expectTrue(JSON.parse(run(project, process.execPath, 'live.js', bag).stdout));
    });
  });
});
