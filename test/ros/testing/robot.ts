import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { errorsOf } from '@rigcal/sim';
import { parse } from 'yaml';
import { createWorkspace, ROOT } from '../../testing/workspace';

const PATIENCE_MS = 60_000;

/** Tries until the check stops throwing. */
export async function eventually<Value>(check: () => Value | Promise<Value>): Promise<Value> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await setTimeout(500)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The checkout installed as an ament package, a simulated rig, and ROS's own tools to work them with. */
export function createRobot() {
  const { path, node } = createWorkspace('test/ros/testing/write-messages.ts');
  execFileSync('cmake', ['-S', ROOT, '-B', path('build'), `-DCMAKE_INSTALL_PREFIX=${path('install')}`]);
  execFileSync('cmake', ['--install', path('build')]);
  expect(node('dist/write-messages.js', 'rig')).toMatchObject({ status: 0 });
  const json = (...parts: string[]) => JSON.parse(readFileSync(path(...parts), 'utf8'));
  const options = {
    cwd: path(),
    env: {
      ...process.env,
      AMENT_PREFIX_PATH: `${path('install')}:${process.env.AMENT_PREFIX_PATH}`,
      CYCLONEDDS_URI: join(ROOT, 'config', 'cyclonedds.xml'),
      ROS_HOME: path('ros'),
      PYTHONUNBUFFERED: '1',
    },
  };

  /** In a process group of its own, as a terminal's job is. */
  function start(command: string, ...args: string[]) {
    const child = spawn(command, args, { ...options, detached: true });
    const ended = once(child, 'close').then(([status]) => status);
    const job = {
      pid: child.pid as number,
      output: '',
      says: (pattern: RegExp) => eventually(() => expect(job.output).toMatch(pattern)),
      async interrupt() {
        const send = (signal) => child.exitCode === null && child.signalCode === null && process.kill(-job.pid, signal);
        send('SIGINT');
        await Promise.race([ended, setTimeout(10_000, undefined, { ref: false })]);
        send('SIGKILL');
        return ended;
      },
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (job.output += text));
    return job;
  }

  async function ros2(...args: string[]): Promise<string> {
    const { stdout, stderr } = await promisify(execFile)('ros2', args, { ...options, timeout: 30_000 });
    return stdout || stderr;
  }

  const echo = async (topic: string, type: string) =>
    parse((await ros2('topic', 'echo', '--once', '--full-length', '--no-daemon', topic, type)).replace(/^---$/m, ''));

  return {
    path,
    json,
    start,
    ros2,
    echo,
    rigcal: (...args: string[]) => start(process.execPath, join(ROOT, 'bin', 'rigcal.js'), ...args),
    driversCommand: ['python3', join(ROOT, 'test/ros/testing/drivers.py'), 'rig', '/lidar_top/points'] as const,
    call: (service: string) => ros2('service', 'call', service, 'std_srvs/srv/Trigger'),
    result: async (namespace: string) =>
      JSON.parse((await echo(`${namespace}/calibration/result`, 'std_msgs/msg/String')).data),
    sent: (topic: string) => json('rig', 'index.json').filter((entry) => entry.topic === topic).length,
    expectCalibrated({ verdict, sensors }) {
      expect(sensors.map(({ frame, reasons, moved_at }) => ({ frame, reasons, moved_at }))).toEqual([
        { frame: 'imu_link', reasons: [] },
        { frame: 'lidar_side', reasons: [] },
      ]);
      expect(verdict).toBe('pass');
      for (const sensor of sensors) {
        const errors = errorsOf(
          sensor,
          json('rig', 'truth.json').sensors.find(({ frame }) => frame === sensor.frame),
        );
        AXES.forEach((axis, index) => expect(Math.abs(errors[index])).toBeLessThan(5 * sensor.axes[axis].std));
      }
    },
    /** The latest report under each name on /diagnostics. */
    diagnostics(...prefix: string[]) {
      const [command, ...args] = [...prefix, 'ros2', 'topic', 'echo', '--full-length', '--no-daemon'];
      const job = start(command, ...args, '/diagnostics', 'diagnostic_msgs/msg/DiagnosticArray');
      const latest = (name: string) => {
        const text = job.output
          .split(/^---$/m)
          .slice(0, -1)
          .findLast((each) => each.includes(name));
        const { message, values } = parse(text ?? '').status.find((status) => status.name === name);
        return { message, ...Object.fromEntries(values.map(({ key, value }) => [key, value])) };
      };
      return { latest, interrupt: job.interrupt };
    },
  };
}

export type Robot = ReturnType<typeof createRobot>;

/** Ingestion holds a LiDAR's last three scans back, in case an earlier one is still to come. */
export function expectNoScanLost(robot: Robot, { latest }: ReturnType<Robot['diagnostics']>, namespace: string): void {
  for (const lidar of ['lidar_top', 'lidar_side']) {
    const sent = robot.sent(`/${lidar}/points`);
    expect(latest(`${namespace}/scan_ingest: /${lidar}/points`)).toMatchObject({ received: `${sent}`, dropped: '0' });
    expect(latest(`${namespace}/gpu_odometry: ${lidar}`)).toMatchObject({ scans: `${sent - 3}`, dropped: '0' });
  }
}
