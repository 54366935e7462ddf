// Usage: node live-scenarios.js NAME OUT
// Lives through one scenario, and prints what was seen as JSON.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serializeResult } from '@rigcal/report';
import { fromNanoseconds, toNanoseconds } from '@rigcal/messages';
import { placed, simulate, smallRig, type Recorded, type RigSpec } from '@rigcal/sim';
import { LiveBench } from './live-bench';

const [name, out] = process.argv.slice(2);
const KNOCK_AT = 12;

const isCalibrated = (bench: LiveBench, count = 2) =>
  bench.result?.verdict === 'pass' && bench.result.sensors.length === count;
const notices = ({ events }: LiveBench) => events.flatMap((event) => (event.event === 'notice' ? event.text : []));
const moves = ({ events }: LiveBench) => events.filter(({ event }) => event === 'moved');

async function calibrated(spec: RigSpec, seconds = 10) {
  const bench = new LiveBench({ out });
  const simulation = simulate(spec);
  const messages = simulation.messages();
  await bench.play(messages, seconds);
  await bench.call('solve');
  await bench.until('a calibration', () => isCalibrated(bench));
  return { bench, messages, simulation };
}

async function knock(frame: string, degrees: [number, number, number]) {
  const rig = smallRig();
  const change = { at: KNOCK_AT, change: placed([0, 0, 0], degrees) };
  const sensors = rig.sensors.map((sensor) => (sensor.frame === frame ? { ...sensor, knock: change } : sensor));
  const { bench, messages, simulation } = await calibrated({ ...rig, duration: 24, sensors });
  await bench.play(messages, KNOCK_AT + 5);
  const raised = await bench.hears('calibration_monitor: alarm', /./);
  await bench.play(messages, Infinity);
  await bench.call('solve');
  const settled = await bench.hears('calibration_monitor: alarm', /calibrated anew/);
  await bench.call('save');
  await bench.hears('calibration_monitor: alarm', /no sensor has moved/);
  await bench.stop();
  const start = Number(simulation.messages().next().value.receivedNs) / 1e9;
  return {
    moves: moves(bench),
    raised,
    settled,
    result: bench.result,
    truth: simulation.truth,
    knockedAt: start + KNOCK_AT,
  };
}

const restamped = (each: Recorded, seconds: number): Recorded => {
  if (!('header' in each.message)) return each;
  const stamp = fromNanoseconds(toNanoseconds(each.message.header.stamp) + BigInt(seconds * 1e9));
  return { ...each, message: { ...each.message, header: { ...each.message.header, stamp } } } as Recorded;
};

const SCENARIOS: Record<string, () => Promise<object>> = {
  'side knocked': () => knock('lidar_side', [0, 0.6, 0.8]),
  'reference knocked': () => knock('lidar_top', [2, 0, 0]),

  async faults() {
    const bench = new LiveBench({ out });
    const simulation = simulate({ ...smallRig(), duration: 27 });
    const messages = simulation.messages();
    const without = (topic: string) => (each: Recorded) => (each.topic === topic ? [] : [each]);
    const withCopies = (each: Recorded) =>
      each.topic === '/lidar_top/points'
        ? ['/lidar_top/points', '/points_merged', '/front/depth/points', '/other/rigcal/top/points'].map((topic) => ({
            ...each,
            topic,
          }))
        : without('/imu_link/data')(each);
    await bench.play(messages, 4, withCopies);
    await bench.play(messages, 13);
    await bench.call('solve');
    await bench.until('the late IMU', () => isCalibrated(bench));
    const first = bench.result;

    await bench.play(messages, 15, without('/lidar_side/points'));
    const stopped = await bench.hears('scan_ingest: /lidar_side/points', /has stopped/);
    const solvers = execFileSync('pgrep', ['-P', `${process.pid}`, '-f', 'spline-solver'], { encoding: 'utf8' });
    process.kill(Number(solvers), 'SIGSTOP');
    await bench.call('solve');
    await bench.play(messages, 16);
    await bench.hears('spline_calibration', /./);
    await bench.hears('spline_calibration', /./);
    process.kill(Number(solvers), 'SIGKILL');
    await bench.hears('spline_calibration', /a solve failed/);

    // The IMU's driver starts again, on a clock that is an hour behind.
    const setBack = (each: Recorded) => [each.topic === '/imu_link/data' ? restamped(each, -3600) : each];
    await bench.play(messages, 26, setBack);
    await bench.call('solve');
    await bench.until('the new clock', () => (bench.result?.sensors[0].time_offset ?? 0) > 3000);
    const behind = bench.result;

    // Every clock goes back, as when a recording is played in a loop.
    const looped = simulation.messages();
    await bench.play(looped, 7);
    await bench.call('solve');
    await bench.until('the first clock', () => (bench.result?.sensors[0].time_offset ?? Infinity) < 1);

    for (const each of looped) bench.send(each);
    const overloaded = await bench.hears('scan_ingest: /lidar_top/points', /overloaded/);
    await bench.stop();

    const saved = () => readFileSync(join(out, 'result.json'), 'utf8');
    await bench.until('the last write', () => bench.result && saved() === serializeResult(bench.result));
    const again = new LiveBench({ out });
    await again.until('the saved result', () => again.result);
    await again.stop();
    const rig = bench.events.findLast((event) => event.event === 'rig');
    const { truth } = simulation;
    return {
      rig,
      first,
      behind,
      stopped,
      overloaded,
      truth,
      last: bench.result,
      restored: again.result,
      notices: notices(bench),
      moves: moves(bench),
    };
  },

  async 'lost GPU'() {
    const { GPUAdapter } = (await import('webgpu')).globals as { GPUAdapter: { prototype: GPUAdapter } };
    const { requestDevice } = GPUAdapter.prototype;
    const devices: GPUDevice[] = [];
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      devices.push(await requestDevice.call(this, descriptor));
      return devices[devices.length - 1];
    };
    const bench = new LiveBench({ out, backend: 'gpu' });
    const messages = simulate(smallRig()).messages();
    await bench.play(messages, 3.2);
    await bench.hears('gpu_odometry: lidar_top', /tracking/);
    devices[0].destroy();
    await bench.play(messages, 3.5);
    await bench.hears('gpu_odometry', /waiting for scans/);
    await bench.play(messages, 4);
    const resumed = await bench.hears('gpu_odometry: lidar_top', /tracking/);
    await bench.stop();
    return { devices: devices.length, resumed, notices: notices(bench) };
  },
};

console.log(JSON.stringify(await SCENARIOS[name]()));
