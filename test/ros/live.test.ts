import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { ROOT } from '../testing/workspace';
import { createRobot, eventually, expectNoScanLost } from './testing/robot';

// One launch serves all these tests, which follow on from each other.
const robot = createRobot();
const NAMESPACE = '/robot/rigcal';
const launchLive = () =>
  robot.start(
    'ros2',
    'launch',
    'rigcal',
    'live.launch.yaml',
    'namespace:=robot/rigcal',
    'backend:=cpu',
    'exclude:=[/a, /b*]',
    'publish_tf:=true',
  );
const pidsOf = (node) =>
  [...launch.output.matchAll(new RegExp(`\\[${node}-\\d\\]: process started with pid \\[(\\d+)\\]`, 'g'))].map(
    ([, pid]) => Number(pid),
  );
const param = (...args) => robot.ros2('param', args[0], '--no-daemon', '--spin-time', '2', ...args.slice(1));
let launch, drivers, diagnostics;

beforeAll(() => {
  launch = launchLive();
  diagnostics = robot.diagnostics();
});
afterAll(() => Promise.all([launch, drivers, diagnostics].map((job) => job?.interrupt())));

it('starts each node as a process, and says what it waits for', async () => {
  await launch.says(/waiting for a LiDAR: none publishes/);
  const nodes = ['scan_ingest', 'gpu_odometry', 'spline_calibration', 'map_registration', 'calibration_monitor'];
  expect(new Set(nodes.flatMap(pidsOf)).size).toBe(5);
});

it('calibrates from a best-effort and a reliable LiDAR in real time, and loses no scan', async () => {
  drivers = robot.start(...robot.driversCommand);
  await drivers.says(/played/);
  await eventually(() => expectNoScanLost(robot, diagnostics, NAMESPACE));
  await launch.says(/all is calibrated: you can stop/);
  robot.expectCalibrated(await robot.result(NAMESPACE));
});

it('gives a late subscriber the pose, and /tf_static a frame of its own', async () => {
  const { header } = await robot.echo(
    `${NAMESPACE}/calibration/imu_link/pose`,
    'geometry_msgs/msg/PoseWithCovarianceStamped',
  );
  expect(header.frame_id).toBe('lidar_top');
  const { transforms } = await robot.echo('/tf_static', 'tf2_msgs/msg/TFMessage');
  expect(transforms.map(({ child_frame_id }) => child_frame_id)).toEqual([
    'imu_link_calibrated',
    'lidar_side_calibrated',
  ]);
  const example = robot.start(
    'python3',
    join(ROOT, 'examples/subscriber.py'),
    '--ros-args',
    '-r',
    `__ns:=${NAMESPACE}`,
  );
  await example.says(/lidar_side in lidar_top: pass/);
  await example.interrupt();
});

it('reports sensors that have stopped, and whether their driver is still there', async () => {
  await launch.says(/\/lidar_side\/points: has stopped, though its publisher is still there/);
  await drivers.interrupt();
  await launch.says(/\/lidar_side\/points: has stopped: its publisher is gone/);
});

it('saves and solves when its services are called', async () => {
  expect(await robot.call(`${NAMESPACE}/save`)).toMatch(/success=True.*report\.html/);
  expect(existsSync(robot.path('ros', 'robot', 'rigcal', 'report.html'))).toBe(true);
  const solves = () => Number(diagnostics.latest(`${NAMESPACE}/map_registration`).solves);
  const before = solves();
  expect(await robot.call(`${NAMESPACE}/solve`)).toMatch(/success=True/);
  await eventually(() => expect(solves()).toBeGreaterThan(before));
});

it('shows its parameters, takes a new value and refuses a bad one', async () => {
  const node = `${NAMESPACE}/spline_calibration`;
  expect(await param('get', `${NAMESPACE}/scan_ingest`, 'exclude')).toMatch(/\['\/a', '\/b\*'\]/);
  expect(await param('set', node, 'window', '1.0')).toMatch(/failed.*window cannot be 1/);
  expect(await param('set', node, 'window', '30.0')).toMatch(/successful/);
  expect(await param('get', node, 'window')).toMatch(/30\.0/);
  await launch.says(/spline_calibration has started again/);
});

it.each(['map_registration', 'calibration_monitor'])('keeps the calibration when %s is killed', async (node) => {
  const { run } = diagnostics.latest(`${NAMESPACE}/${node}`);
  process.kill(pidsOf(node)[0], 'SIGKILL');
  await eventually(() => expect(diagnostics.latest(`${NAMESPACE}/${node}`).run).not.toBe(run));
  if (node !== 'calibration_monitor') await launch.says(new RegExp(`${node} has started again`));
  robot.expectCalibrated(await robot.result(NAMESPACE));
  const { data } = await robot.echo(`${NAMESPACE}/calibration/lidar_side/estimate`, 'std_msgs/msg/String');
  expect(JSON.parse(data).verdict).toBe('pass');
});

it('ends cleanly on Ctrl-C, and starts from the same calibration', async () => {
  const before = await robot.result(NAMESPACE);
  await launch.interrupt();
  expect(launch.output.match(/process has finished cleanly/g)).toHaveLength(5);
  launch = launchLive();
  await launch.says(/waiting for a LiDAR/);
  expect(await eventually(() => robot.result(NAMESPACE))).toEqual(before);
});
