import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { replay } from '../../apps/cli/src';
import { Profile, type Compute, type StageCost } from '@rigcal/compute';
import { DEGREE } from '@rigcal/geometry';
import { readResult, writeResult } from '@rigcal/report';
import { errorsOf, placed, snapshot, spinning, WORKLOADS, writeBag, type RigSpec, type Truth } from '@rigcal/sim';
import { kittiDrive, simulatedDrive, type Drive } from './drive';
import { check, type Measurement, type Pass } from './measurement';
import { mapSamples, timeMap, type MapSample } from './time-map';
import { timeOdometry } from './time-odometry';

export interface Source {
  readonly seed: number;
  /** A KITTI raw drive, to stand in for the simulated large scans. */
  readonly kitti?: string;
}

/** Its input is made once, in a folder of its own, and is not timed. */
type Workload = { readonly large?: true; prepare(folder: string, source: Source): Promise<void> } & (
  | { readonly passes: number; load(folder: string): Promise<(compute: Compute) => Promise<Pass>> }
  | { commandLine(folder: string, backend: string): Promise<[script: string, ...args: string[]]> }
);

const store = (folder: string, input: unknown) => writeFile(join(folder, 'input'), serialize(input));
const stored = async <Input>(folder: string): Promise<Input> => deserialize(await readFile(join(folder, 'input')));

const largeScans = async ({ seed, kitti }: Source, duration: number): Promise<Drive> =>
  kitti
    ? kittiDrive(kitti)
    : simulatedDrive({
        seed,
        duration,
        scene: { kind: 'yard' },
        motion: { kind: 'rover' },
        sensors: [{ kind: 'lidar', frame: 'roof', pattern: spinning(64, 2048, -25, 2), mount: placed([0, 0, 1.2]) }],
      });

const odometry = (drive: (source: Source) => Promise<Drive>, timesInferred = false): Workload => ({
  prepare: async (folder, source) => store(folder, await drive(source)),
  passes: 4,
  load: (folder) => stored<Drive>(folder).then((loaded) => (compute) => timeOdometry(compute, loaded, timesInferred)),
});

const mapFit = (passes: number): Workload => ({
  large: true,
  prepare: async (folder, source) => store(folder, mapSamples(await largeScans(source, 1.2))),
  passes,
  load: (folder) => stored<MapSample[]>(folder).then((samples) => (compute) => timeMap(compute, samples)),
});

/** How users ask for a calibration. Each leaves its result in `out`. */
const INTERFACES = {
  cli: (bag, reference, backend, out) => [
    'cli',
    'calibrate',
    bag,
    '--reference',
    reference,
    '--backend',
    backend,
    '--out',
    out,
  ],
  launch: (bag, reference, backend, out) => [
    'cli',
    'launch',
    'replay.launch.yaml',
    ...Object.entries({ bag, reference, backend, out }).map((pair) => pair.join(':=')),
  ],
  library: (...args) => ['speed-library', ...args],
} satisfies Record<string, (bag: string, reference: string, backend: string, out: string) => [string, ...string[]]>;

const bagIn = (folder: string) => join(folder, 'rig.mcap');
const referenceIn = async (folder: string) => (await stored<Truth>(folder)).reference_frame;

const calibrate = (rig: (seed: number) => RigSpec, through: keyof typeof INTERFACES = 'cli'): Workload => ({
  prepare: async (folder, { seed }) => store(folder, await writeBag(rig(seed), bagIn(folder))),
  commandLine: async (folder, backend) =>
    INTERFACES[through](bagIn(folder), await referenceIn(folder), backend, folder),
});

/** Only the spline's fits, covariance and evidence are timed, but the whole replay runs and its answer is checked. */
const splineFits = (rig: (seed: number) => RigSpec): Workload => ({
  prepare: calibrate(rig).prepare,
  passes: 4,
  load:
    async (folder) =>
    async ({ backend }) => {
      const profile = new Profile();
      await writeResult(
        folder,
        await replay({ bag: bagIn(folder), reference: await referenceIn(folder), backend }).result,
      );
      const { wall_seconds } = profile.finish().get('spline fits') as StageCost;
      const { answer, counters } = await checkResult(folder);
      return { milliseconds: [1000 * wall_seconds], answer, counters };
    },
});

const align: Workload = {
  async prepare(folder, { seed }) {
    const { truth, clouds } = snapshot(WORKLOADS['handheld-30s'](seed));
    for (const [frame, { points }] of clouds) await writeFile(join(folder, `${frame}.bin`), points);
    await store(folder, truth);
  },
  async commandLine(folder, backend) {
    const { reference_frame, sensors } = await stored<Truth>(folder);
    const others = sensors.filter(({ kind }) => kind === 'lidar').map(({ frame }) => frame);
    const clouds = [reference_frame, ...others].map((frame) => join(folder, `${frame}.bin`));
    return ['cli', 'align', ...clouds, '--backend', backend, '--out', folder];
  },
};

export const SPEED_WORKLOADS: Readonly<Record<string, Workload>> = {
  'odometry-large': odometry((source) => largeScans(source, 10)),
  'odometry-untimed': odometry((source) => largeScans(source, 10), true),
  'odometry-dome': odometry(async ({ seed }) => simulatedDrive({ ...WORKLOADS['mid360-30s'](seed), duration: 15 })),
  'map-warm': mapFit(6),
  'map-once': mapFit(1),
  align,
  'avia-6s': calibrate(WORKLOADS['avia-6s']),
  'avia-6s-launch': calibrate(WORKLOADS['avia-6s'], 'launch'),
  'avia-6s-library': calibrate(WORKLOADS['avia-6s'], 'library'),
  'avia-6s-fits': splineFits(WORKLOADS['avia-6s']),
  'mid360-30s': calibrate(WORKLOADS['mid360-30s']),
  'handheld-30s': calibrate(WORKLOADS['handheld-30s']),
  'handheld-30s-launch': { ...calibrate(WORKLOADS['handheld-30s'], 'launch'), large: true },
  'handheld-30s-library': { ...calibrate(WORKLOADS['handheld-30s'], 'library'), large: true },
  'mid360-300s': { ...calibrate((seed) => ({ ...WORKLOADS['mid360-30s'](seed), duration: 300 })), large: true },
  'dense-60s': { ...calibrate(WORKLOADS['dense-60s']), large: true },
};

const TOLERANCES = [0.02, 0.02, 0.02, 0.2 * DEGREE, 0.2 * DEGREE, 0.2 * DEGREE, 0.002];

/** Compares the result.json that a command left in the folder with the simulator's truth. */
export async function checkResult(folder: string): Promise<Measurement> {
  const [truth, { verdict, sensors, provenance }] = [
    await stored<Truth>(folder),
    await readResult(join(folder, 'result.json')),
  ];
  check(verdict === 'pass', 'the verdict pass', verdict);
  const errors = sensors.map((found) => {
    const [actual] = truth.sensors.filter(({ frame }) => frame === found.frame);
    // Still clouds have no clock to compare.
    const error = errorsOf(found, actual).slice(0, found.axes.time.status === 'estimated' ? 7 : 6);
    check(
      error.every((value, axis) => Math.abs(value) < TOLERANCES[axis]),
      `${found.frame} within 20 mm, 0.2° and 2 ms`,
      error,
    );
    return [found.frame, error];
  });
  const { adapter, kernel_hashes, counters } = provenance;
  return { passes: [], answer: Object.fromEntries(errors), adapter, kernel_hashes, counters };
}
