import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { once } from 'node:events';
import { range } from '@rigcal/geometry';
import { randomRig, type RigSpec } from '@rigcal/sim';
import { catchError, EMPTY, lastValueFrom, mergeMap, from, tap, toArray } from 'rxjs';
import { coverage } from './coverage';
import { tryRig, type RigTrial } from './rig-trial';

/** The same rig for a shorter time and with a third of its returns. */
const lightened = (spec: RigSpec): RigSpec => ({
  ...spec,
  duration: 10,
  sensors: spec.sensors.map((sensor) =>
    sensor.kind === 'lidar'
      ? { ...sensor, pattern: { ...sensor.pattern, columns: Math.round(sensor.pattern.columns / 3) } }
      : sensor,
  ),
});

/** Simulation is synchronous, so each rig gets a thread. */
async function tryInThread(spec: RigSpec, backend: string): Promise<RigTrial> {
  const [trial] = await once(new Worker(new URL(import.meta.url), { workerData: { spec, backend } }), 'message');
  return trial;
}

function describe({ seed, scene, motion, seconds, sensors }: RigTrial): string {
  const worst = (axes: RigTrial['sensors'][number]['axes']) =>
    Math.max(0, ...axes.map(({ error, std }) => Math.abs(error) / std));
  const each = sensors.map(({ frame, verdict, axes }) => `${frame} ${verdict} (${worst(axes).toFixed(1)} stds)`);
  return `seed ${seed}, ${motion} in a ${scene}, ${seconds.toFixed(1)} s: ${each.join(', ')}`;
}

/** One rig's crash fails the benchmark, but does not waste the others. */
function reportCrash(error: unknown): typeof EMPTY {
  console.error(error);
  process.exitCode = 1;
  return EMPTY;
}

async function main(): Promise<void> {
  const text = (value: string | number) => ({ type: 'string', default: String(value) }) as const;
  const { values } = parseArgs({
    options: {
      first: text(1),
      count: text(100),
      jobs: text(availableParallelism()),
      backend: text('auto'),
      light: { type: 'boolean' },
      out: { type: 'string' },
    },
  });
  const seeds = range(Number(values.count)).map((index) => Number(values.first) + index);
  const trials = await lastValueFrom(
    from(seeds).pipe(
      mergeMap(
        (seed) =>
          from(tryInThread(values.light ? lightened(randomRig(seed)) : randomRig(seed), values.backend)).pipe(
            catchError(reportCrash),
          ),
        Number(values.jobs),
      ),
      tap((trial) => console.log(describe(trial))),
      toArray(),
    ),
  );
  console.table(coverage(trials));
  if (values.out) await writeFile(values.out, JSON.stringify(trials.sort((a, b) => a.seed - b.seed)));
}

if (isMainThread) await main();
else parentPort?.postMessage(await tryRig(workerData.spec, workerData.backend));
