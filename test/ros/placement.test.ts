import { execFileSync } from 'node:child_process';
import { readlinkSync, writeFileSync } from 'node:fs';
import { afterEach, expect, it } from '@jest/globals';
import { openRecording } from '@rigcal/recording';
import { createRobot, eventually, expectNoScanLost } from './testing/robot';

const robot = createRobot();
const jobs = [];
const kept = (job) => (jobs.push(job), job);
afterEach(() => Promise.all(jobs.splice(0).map((job) => job.interrupt())));

/** A second network namespace, joined to this one by a virtual cable. Returns the prefix that runs a command there. */
async function secondHost() {
  const { pid } = kept(robot.start('unshare', '--net', 'sleep', 'infinity'));
  await eventually(() => expect(readlinkSync(`/proc/${pid}/ns/net`)).not.toBe(readlinkSync('/proc/self/ns/net')));
  const there = ['nsenter', `--net=/proc/${pid}/ns/net`];
  const run = (...words) => execFileSync(words[0], words.slice(1));
  run(...`ip link add near type veth peer name far netns ${pid}`.split(' '));
  for (const line of ['ip address add 192.0.2.1/24 dev near', 'ip link set near up']) run(...line.split(' '));
  for (const line of ['ip address add 192.0.2.2/24 dev far', 'ip link set far up', 'ip link set lo up'])
    run(...there, ...line.split(' '));
  await eventually(() => expect(`${run('ip', 'link', 'show', 'near')}`).toMatch(/state UP/));
  return there;
}

it('runs all nodes in one process, whose outputs appear on ROS and in a recording', async () => {
  const launch = kept(
    robot.rigcal('launch', 'live.launch.yaml', 'backend:=cpu', 'out:=shared', '--record', 'outputs.mcap'),
  );
  const diagnostics = kept(robot.diagnostics());
  const drivers = kept(robot.start(...robot.driversCommand));
  await launch.says(/the reference is lidar_top/);
  const cloud = await robot.ros2(
    'topic',
    'echo',
    '--once',
    '--no-arr',
    '--no-daemon',
    '/rigcal/lidar_side/points',
    'sensor_msgs/msg/PointCloud2',
  );
  expect(cloud).toMatch(/frame_id: lidar_side/);
  await drivers.says(/played/);
  await eventually(() => expectNoScanLost(robot, diagnostics, '/rigcal'));
  await launch.says(/all is calibrated/);
  robot.expectCalibrated(await robot.result('/rigcal'));

  expect(await robot.call('/rigcal/reset')).toMatch(/success=True/);
  await eventually(async () => expect((await robot.result('/rigcal')).verdict).toBe('inconclusive'));
  expect(await launch.interrupt()).toBe(0);
  const recording = await openRecording(robot.path('outputs.mcap'));
  await recording.close();
  expect(recording.topics.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['/diagnostics', '/rigcal/calibration/imu_link/pose']),
  );
});

it('runs one node with its remaps, namespace and parameter file', async () => {
  writeFileSync(robot.path('node.yaml'), '/lab/judge:\n  ros__parameters:\n    out: from_file\n');
  const rules = ['__ns:=/lab', '__node:=judge', 'save:=/keep', '/diagnostics:=health'].flatMap((rule) => ['-r', rule]);
  const values = ['-p', 'live:=true', '-p', 'use_sim_time:=true', '--params-file', 'node.yaml'];
  kept(robot.start('ros2', 'run', 'rigcal', 'calibration_monitor', '--ros-args', ...rules, ...values));
  expect(await robot.call('/keep')).toMatch(/nothing is solved yet/);
  expect(await robot.ros2('param', 'get', '--no-daemon', '--spin-time', '2', '/lab/judge', 'out')).toMatch(/from_file/);
  const { header, status } = await robot.echo('/lab/health', 'diagnostic_msgs/msg/DiagnosticArray');
  expect({ seconds: header.stamp.sec, name: status[0].name }).toEqual({ seconds: 0, name: '/lab/judge' });
});

it("replays a bag through separate processes, with /clock, to calibrate's own answer", async () => {
  const args = ['bag:=rig/small.mcap', 'backend:=cpu', 'reference:=lidar_top'];
  await kept(
    robot.rigcal('calibrate', 'rig/small.mcap', '--out', 'offline', '--backend', 'cpu', '--reference', 'lidar_top'),
  ).says(/Verdict/);
  const launch = kept(robot.start('ros2', 'launch', 'rigcal', 'replay.launch.yaml', ...args));
  const clock = await robot.echo('/clock', 'rosgraph_msgs/msg/Clock');
  expect(clock.clock.sec).toBeGreaterThan(0);
  await launch.says(/calibration_monitor-\d\] done/);
  expect((await robot.result('/rigcal')).sensors).toEqual(robot.json('offline', 'result.json').sensors);
});

// Last, since the cable goes away some time after the second host does.
it('calibrates with the drivers and ingestion on one host and the other nodes on another', async () => {
  const there = await secondHost();
  const live = ['ros2', 'launch', 'rigcal', 'live.launch.yaml', 'backend:=cpu', 'out:=hosts'];
  const here = kept(robot.start(...live, 'ingest:=false'));
  const diagnostics = kept(robot.diagnostics());
  await here.says(/nothing is heard from scan_ingest/);
  kept(robot.start(...there, ...live, 'estimate:=false'));
  await kept(robot.start(...there, ...robot.driversCommand)).says(/played/);
  await eventually(() => expectNoScanLost(robot, diagnostics, '/rigcal'));
  await here.says(/all is calibrated/);
  robot.expectCalibrated(await robot.result('/rigcal'));
});
