import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, loadavg, release, tmpdir, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import { BACKEND_CHOICES } from '@rigcal/compute';
import { Command, Option } from 'commander';
import { builtScript, runFresh } from './fresh-process';
import { check, type Sample, type SpeedReport } from './speed/measurement';
import { speedTables } from './speed/table';
import { checkResult, SPEED_WORKLOADS } from './speed/workloads';

const NAMES = Object.keys(SPEED_WORKLOADS);
const manifest = JSON.parse(await readFile('package.json', 'utf8'));

const { backend, runs, seed, kitti, only, out, table } = new Command('npm run bench --')
  .addOption(new Option('--backend <name>').choices(BACKEND_CHOICES).default('auto'))
  .addOption(
    new Option('--only <workload...>').choices(NAMES).default(NAMES.filter((name) => !SPEED_WORKLOADS[name].large)),
  )
  .option(
    '--runs <count>',
    'warm runs of each workload, after a cold one',
    (text) => Math.max(1, parseInt(text) || 1),
    3,
  )
  .option('--seed <number>', 'of the simulated inputs', (text) => parseInt(text) || 0, 1)
  .option('--kitti <drive>', 'a KITTI raw drive, in place of the simulated large scans')
  .option('--out <file>', 'where to write every sample', '.cache/speed.json')
  .option('--table <file>', 'run nothing, and print the tables of an earlier --out')
  .parse()
  .opts<{ backend: string; runs: number; seed: number; kitti?: string; only: string[]; out: string; table?: string }>();

async function runOnce(name: string, folder: string): Promise<Sample> {
  const workload = SPEED_WORKLOADS[name];
  const shaderCache = join(folder, 'shaders');
  if ('commandLine' in workload) {
    const [script, ...args] = await workload.commandLine(folder, backend);
    const { seconds, cpu_seconds, peak_bytes } = runFresh(script, args, { shaderCache });
    return { seconds, cpu_seconds, peak_bytes, ...(await checkResult(folder)) };
  }
  const { stdout, ...usage } = runFresh('speed-job', [name, folder, 'run', backend], { shaderCache });
  return { ...usage, ...JSON.parse(stdout) };
}

async function sample(name: string, folder: string, [first]: readonly Sample[]): Promise<Sample> {
  const taken = await runOnce(name, folder);
  check(!first || isDeepStrictEqual(taken.answer, first.answer), 'the same answer as the first run', taken.answer);
  return taken;
}

async function prepare(name: string, folder: string): Promise<void> {
  await mkdir(join(folder, 'shaders'), { recursive: true });
  const args = [builtScript('speed-job'), name, folder, 'prepare', JSON.stringify({ seed, kitti })];
  await promisify(execFile)(process.execPath, args);
}

/** Rounds alternate in direction, so that no workload always follows the same one. */
async function measure(root: string): Promise<SpeedReport> {
  const host = {
    cpu: cpus()[0].model,
    cores: availableParallelism(),
    load_before: loadavg()[0],
    memory_bytes: totalmem(),
    system: `${type()} ${release()}`,
    node: process.version,
    rigcal: manifest.version,
    webgpu: manifest.dependencies.webgpu,
  };
  await Promise.all(only.map((name) => prepare(name, join(root, name))));
  const samples: Record<string, Sample[]> = {};
  const failures: Record<string, string> = {};
  for (let round = 0; round <= runs; round++) {
    for (const name of (round % 2 ? only.toReversed() : only).filter((name) => !(name in failures))) {
      await sample(name, join(root, name), (samples[name] ??= [])).then(
        (taken) => samples[name].push(taken),
        ({ message }: Error) => (failures[name] = message),
      );
    }
    console.error(`round ${round + 1} of ${runs + 1} done`);
  }
  const sound = Object.fromEntries(Object.entries(samples).filter(([name]) => !(name in failures)));
  return { host, options: { backend, seed, large_scans: kitti ? 'KITTI' : 'simulated' }, samples: sound, failures };
}

if (!table) {
  const root = await mkdtemp(join(tmpdir(), 'rigcal-speed-'));
  const report = await measure(root).finally(() => rm(root, { recursive: true }));
  await writeFile(out, JSON.stringify(report));
  if (Object.keys(report.failures).length > 0) process.exitCode = 1;
}
console.log(speedTables(JSON.parse(await readFile(table ?? out, 'utf8'))));
