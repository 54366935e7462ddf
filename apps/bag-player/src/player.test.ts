import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { parseEvent } from '@rigcal/protocol';
import { at, cloudOf, CONTAINERS, encoded, folderWith, mcap, sampleMessages } from '@rigcal/recording/testing';
import { lastValueFrom, NEVER, takeUntil, timer, toArray } from 'rxjs';
import { bagPlayer } from './player';

const transforms = {
  topic: '/tf_static',
  type: 'tf2_msgs/msg/TFMessage',
  message: { transforms: [] },
  receivedNs: at(2.5),
};
const chatter = { topic: '/chatter', type: 'std_msgs/msg/String', message: { data: 'hello' }, receivedNs: at(1) };
const cloudAt = (topic, seconds) => ({
  topic,
  type: 'sensor_msgs/msg/PointCloud2',
  message: cloudOf({ x: [1], y: [1], z: [1] }),
  receivedNs: at(seconds),
});
const MESSAGES = [
  ...sampleMessages(300, 10),
  transforms,
  chatter,
  cloudAt('/rigcal/lidar/points', 1),
  cloudAt('/late', 40),
];

async function bagOf(messages) {
  const path = join(folderWith(), 'run.mcap');
  await mcap()(path, messages);
  return path;
}

async function play(parameters, ready = async () => undefined, until = NEVER) {
  const bag = parameters.bag ?? (await bagOf(MESSAGES.map(encoded)));
  const context = { parameters: bagPlayer.parameters.parse({ ...parameters, bag }), ready };
  const output = await lastValueFrom(bagPlayer.run(context).pipe(takeUntil(until), toArray()));
  const events = output.filter(({ topic }) => topic.name === 'events').map(({ message }) => parseEvent(message));
  return { events, topics: output.map(({ topic }) => topic.name).filter((name) => name !== 'events') };
}

it('announces the sensors, plays /tf_static first and the rest as received, and ends with counts and hashes', async () => {
  const { events, topics } = await play({});
  expect(events[0].topics).toEqual([
    { name: '/imu', type: 'sensor_msgs/msg/Imu', frame_id: 'imu', opening: 0 },
    { name: '/late', type: 'sensor_msgs/msg/PointCloud2', frame_id: 'lidar', opening: 0 },
    { name: '/points', type: 'sensor_msgs/msg/PointCloud2', frame_id: 'lidar', opening: 10 },
    { name: '/tf_static', type: 'tf2_msgs/msg/TFMessage', opening: 1 },
  ]);
  expect(topics).toEqual(['/tf_static', ...MESSAGES.slice(0, 300).map(({ topic }) => topic), '/late']);
  expect(events.at(-3)).toMatchObject({ event: 'progress', fraction: 1 });
  expect(events.at(-2)).toEqual({ event: 'bag_played', counts: events.at(-1).counts });
  expect(events.at(-1)).toMatchObject({
    counts: { '/imu': 270, '/points': 30, '/late': 1, '/tf_static': 1 },
    inputs: [{ sha256: expect.stringMatching(/^[0-9a-f]{64}$/) }],
  });
});

it.each([
  [
    { start: 0.5, duration: 0.3 },
    { '/imu': 28, '/points': 3, '/tf_static': 1 },
  ],
  [{ include: ['points'] }, { '/points': 30, '/tf_static': 1 }],
  [{ include: '/*i*', exclude: ['/tf_*', '/imu'] }, { '/points': 30 }],
])('plays only %j', async (choice, counts) => expect((await play(choice)).events.at(-1).counts).toEqual(counts));

it('sends nothing more until the graph is ready for it', async () => {
  let turns = 3;
  let blocked;
  const stalled = new Promise((resolve) => (blocked = resolve));
  const ready = () => (turns-- > 0 ? Promise.resolve() : new Promise(blocked));
  const { topics } = await play(
    {},
    ready,
    stalled.then(() => lastValueFrom(timer(20))),
  );
  expect(topics).toHaveLength(3);
  (await stalled)();
});

it('leaves out a message that cannot be decoded, and says so', async () => {
  const messages = MESSAGES.map(encoded).map((each, k) =>
    k === 5 ? { ...each, data: each.data.subarray(0, 40) } : each,
  );
  const { events } = await play({ bag: await bagOf(messages) });
  expect(events.at(-1).counts['/points']).toBe(29);
  expect(events).toContainEqual(
    expect.objectContaining({ level: 'warning', text: expect.stringContaining('1 damaged messages on /points') }),
  );
});

it('plays a bag that lost power, and says how much of it is left', async () => {
  const bag = await CONTAINERS['bare MCAP'](folderWith(), sampleMessages());
  writeFileSync(bag, readFileSync(bag).subarray(0, 200_000));
  const { events, topics } = await play({ bag });
  expect(events.find(({ level }) => level).text).toContain(`is cut short or damaged: ${topics.length} messages over`);
});

it.each([
  [{ include: ['/point'] }, /no topic matches \/point; did you mean "\/points"\?/],
  [{ start: 99 }, /lasts 40.0 s, so there is nothing at 99 s/],
  [{ include: ['/imu'] }, /no point cloud was found; widen the choice of topics or of time. It holds \/chatter/],
])('refuses %j', async (choice, message) => await expect(play(choice)).rejects.toThrow(message));

it.each([
  ['velodyne_msgs/msg/VelodyneScan', /\/scan has raw packets: play the bag through velodyne_pointcloud/],
  ['sensor_msgs/msg/LaserScan', /rigcal needs a 3D LiDAR. It holds \/scan \(sensor_msgs\/msg\/LaserScan\)/],
])('says what to do with a bag of %s', async (type, message) => {
  const bag = await bagOf([{ topic: '/scan', type, data: new Uint8Array(8), receivedNs: at(0) }]);
  await expect(play({ bag })).rejects.toThrow(message);
});
