// Usage: node --expose-gc live-soak.js [MINUTES] [SEED] [handheld|rover]
// Lives through an undisturbed rig's minutes faster than real time, and prints a line for each. Fails on an alarm.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { simulate, smallRig, type MotionSpec } from '@rigcal/sim';
import { LiveBench } from './live-bench';

const out = mkdtempSync(join(tmpdir(), 'rigcal-soak-'));
const [minutes = '30', seed = '1', kind = 'handheld'] = process.argv.slice(2);
const rig = smallRig(Number(seed));
const sensors = rig.sensors.map((sensor) =>
  sensor.kind === 'imu'
    ? { ...sensor, gyro: { scaleError: 0.003 }, clock: { ...sensor.clock, drift: 2e-5 } }
    : { ...sensor, beamBias: 0.003, dust: 0.002, lostScans: 0.005 },
);
const scene = { kind: 'room', walkers: 2 } as const;
const motion = { kind: kind as MotionSpec['kind'] };
const messages = simulate({ ...rig, sensors, scene, motion, duration: 60 * Number(minutes) }).messages();

const bench = new LiveBench({ out });
const count = (kind: string) => bench.events.filter(({ event }) => event === kind).length;
const solves = () =>
  bench.events.filter((each) => each.event === 'work_done' && each.node === 'map_registration').length;
const mebibytes = (bytes: number) => Math.round(bytes / 2 ** 20);

for (let minute = 1; minute <= Number(minutes); minute++) {
  // Solves take wall time, so each minute waits for one, as a robot's would have had.
  await bench.play(messages, minute === 1 ? 15 : 60 * minute);
  const before = solves();
  await bench.call('solve');
  await bench.until('a solve', () => solves() > before);
  await bench.play(messages, 60 * minute);
  const watched = bench.health.slice(-20).filter(({ message }) => message === 'watched for moves');
  bench.health.length = bench.results.length = 0;
  await setTimeout(100);
  globalThis.gc?.();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  const solvers = execFileSync('ps', ['--ppid', `${process.pid}`, '-o', 'rss=,comm='], { encoding: 'utf8' }).match(
    /\d+(?= node)/g,
  );
  console.log(
    JSON.stringify({
      minute,
      alarms: count('moved'),
      solves: solves(),
      watched: new Set(watched.map(({ subject }) => subject)).size,
      held_mib: mebibytes(heapUsed + arrayBuffers),
      resident_mib: mebibytes(rss),
      solvers_mib: solvers?.map((kibibytes) => mebibytes(1024 * Number(kibibytes))),
    }),
  );
}
await bench.stop();
rmSync(out, { recursive: true });
const troubles = bench.events.filter(
  (each) => each.event === 'moved' || (each.event === 'notice' && each.level === 'warning'),
);
for (const trouble of troubles) console.log(JSON.stringify(trouble));
process.exitCode = count('moved') > 0 ? 1 : 0;
