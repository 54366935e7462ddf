import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { McapIndexedReader, TempBuffer } from '@mcap/core';
import { describe, expect, it } from '@jest/globals';
import { createMcapWriter, hashFiles, openRecording } from '.';
import { CONTAINERS } from './testing/containers';
import { at, digest, readAll, sampleMessages } from './testing/samples';
import { fileWith, folderWith } from './testing/scratch';

const messages = sampleMessages();
const digests = messages.map(digest);

describe.each(Object.entries(CONTAINERS))('%s', (_, write) => {
  it('yields every message, and counts them beforehand', async () => {
    const read = await readAll(await write(folderWith(), messages));
    expect(read.digests).toEqual(digests);
    expect(read).toMatchObject({ start: at(0), end: at(2.99), warnings: [] });
    expect(read.topics).toEqual([
      { name: '/imu', type: 'sensor_msgs/msg/Imu', count: 270 },
      { name: '/points', type: 'sensor_msgs/msg/PointCloud2', count: 30 },
    ]);
  });

  it('yields a choice of topics and times in receive order, though it was written topic by topic', async () => {
    const path = await write(
      folderWith(),
      messages.toSorted((a, b) => a.topic.localeCompare(b.topic)),
    );
    expect((await readAll(path, { from: at(1), to: at(2) })).digests).toEqual(digests.slice(100, 201));
    const clouds = await readAll(path, { wants: (topic) => topic === '/points' });
    expect(clouds.digests).toEqual(digests.filter((line) => line.startsWith('/points')));
  });
});

it.each(['bare MCAP', 'bare sqlite3', 'ROS 1'])(
  'reuses the memory of released messages, and of no others: %s',
  async (name) => {
    const large = sampleMessages(400, 100_000);
    const recording = await openRecording(await CONTAINERS[name](folderWith(), large));
    const [seen, clouds] = [[], []];
    for await (const each of recording.messages()) {
      const message = each.decode(each.type);
      const entry = { topic: each.topic, receivedNs: each.received, message };
      seen.push(digest(entry));
      if (each.topic === '/points') clouds.push(entry);
      if (each.received !== at(0.05)) each.release();
    }
    await recording.close();
    expect(seen.map((line, k) => line === digest(large[k]))).not.toContain(false);
    expect(digest(clouds[0]) === digest(large[5])).toBe(true);
    expect(clouds.some((cloud, k) => digest(cloud) !== digest(large[10 * k + 5]))).toBe(true);
  },
);

describe('the folder of a bag', () => {
  const split = () => CONTAINERS['split MCAP'](folderWith(), messages);

  it('may be named by its metadata, and may hold files that are not listed there', async () => {
    const folder = await split();
    writeFileSync(join(folder, 'other.mcap'), readFileSync(join(folder, 'bag_0.mcap')));
    expect((await readAll(join(folder, 'metadata.yaml'))).digests).toEqual(digests);
  });

  it.each([
    ['is absent', (path) => rmSync(path)],
    ['is empty', (path) => writeFileSync(path, '')],
    ['is cut short', (path) => writeFileSync(path, 'rosbag2_bagfile_information:\n  relative_file_paths: ["bag_0')],
  ])('is read whole when its metadata %s', async (_, spoil) => {
    const folder = await split();
    spoil(join(folder, 'metadata.yaml'));
    writeFileSync(join(folder, '._bag_0.mcap'), 'left by macOS');
    expect(await readAll(folder)).toMatchObject({
      digests,
      warnings: [expect.stringContaining('no readable metadata.yaml')],
    });
  });

  it('is read after its files were renamed', async () => {
    const folder = await CONTAINERS['MCAP compressed by file'](folderWith(), messages);
    renameSync(join(folder, 'bag_0.mcap.zstd'), join(folder, 'tuesday.mcap.zstd'));
    expect((await readAll(folder)).digests).toEqual(digests);
  });

  it('names the files that are missing or empty, and reads the rest', async () => {
    const folder = await split();
    rmSync(join(folder, 'bag_0.mcap'));
    writeFileSync(join(folder, 'bag_11.mcap'), '');
    const warnings = [
      expect.stringContaining('lists bag_0.mcap, not found'),
      expect.stringContaining('bag_11.mcap: is empty'),
    ];
    expect(await readAll(folder)).toMatchObject({ digests: digests.slice(25, 275), warnings });
  });
});

it.each([
  [() => join(folderWith(), 'absent'), /absent: no such file or folder/],
  [() => folderWith({ 'notes.txt': '' }), /holds no bag file .*: only notes.txt/],
  [
    () => fileWith('run.bag', '#ROSBAG V1.2\n'),
    /run.bag: is not an MCAP file, a sqlite3 bag or a ROS 1 bag of version 2.0/,
  ],
])('refuses what is no recording', async (path, message) => {
  await expect(openRecording(path())).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

it('writes an indexed MCAP file that appears only once it is whole', async () => {
  const folder = folderWith();
  const writer = await createMcapWriter(join(folder, 'run.mcap'));
  await Promise.all(
    messages.map(({ topic, type, message, receivedNs }) => writer.write(topic, type, message, receivedNs)),
  );
  expect(readdirSync(folder)).not.toContain('run.mcap');
  await writer.close();
  expect(readdirSync(folder)).toEqual(['run.mcap']);
  expect((await readAll(join(folder, 'run.mcap'))).digests).toEqual(digests);
  const { statistics } = await McapIndexedReader.Initialize({
    readable: new TempBuffer(readFileSync(join(folder, 'run.mcap'))),
  });
  expect(statistics.messageCount).toBe(300n);
});

it('hashes files', async () => {
  const contents = [Buffer.alloc(700_001, 'rig'), Buffer.alloc(0)];
  const paths = contents.map((content) => fileWith('data', content));
  const sha256 = (content) => createHash('sha256').update(content).digest('hex');
  expect(await hashFiles(paths)).toEqual(
    contents.map((content, k) => ({ path: paths[k], bytes: content.length, sha256: sha256(content) })),
  );
});
