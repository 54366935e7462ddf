import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { openRecording } from '.';
import { compressor } from './testing/compressors';
import { CONTAINERS, encoded, mcap } from './testing/containers';
import { damaged, readsOrRefuses } from './testing/damage';
import { writeRos1 } from './testing/ros1-writer';
import { digest, readAll, sampleMessages } from './testing/samples';
import { fileWith, folderWith } from './testing/scratch';

const messages = sampleMessages(200, 100);
const digests = messages.map(digest);

/** The path to open, and the last file that its recorder wrote. */
async function written(write, content = messages) {
  const path = await write(folderWith(), content);
  const last = (await readAll(path)).files.at(-1);
  return { path, last, bytes: readFileSync(last) };
}

async function drain(path) {
  const recording = await openRecording(path);
  try {
    for await (const message of recording.messages()) message.release();
  } finally {
    await recording.close();
  }
}

describe.each(Object.entries(CONTAINERS))('%s', (name, write) => {
  it('cut anywhere yields only true messages in order and says so, or is refused clearly', async () => {
    const { path, last, bytes } = await written(write);
    const readsPart = async (length) => {
      writeFileSync(last, bytes.subarray(0, length));
      await readsOrRefuses(path, async () => {
        const read = await readAll(path);
        const kept = new Set(read.digests);
        expect(read.digests).toEqual(digests.filter((line) => kept.has(line)));
        if (kept.size < digests.length) expect(read.warnings).not.toEqual([]);
      });
    };
    await fc.assert(fc.asyncProperty(fc.noBias(fc.nat(bytes.length - 1)), readsPart), {
      seed: 1,
      numRuns: 20,
      endOnFailure: true,
    });
  });

  it('cut near its end keeps most of its messages', async () => {
    const { path, last, bytes } = await written(write, sampleMessages(200, 3000));
    writeFileSync(last, bytes.subarray(0, 0.9 * bytes.length));
    expect((await readAll(path)).messages.length).toBeGreaterThan(130);
  });

  it('with bytes overwritten is read in part or refused clearly', async () => {
    const { path, last, bytes } = await written(write);
    const survives = (changed) => (writeFileSync(last, changed), readsOrRefuses(path, () => drain(path)));
    await fc.assert(fc.asyncProperty(damaged(bytes), survives), { seed: name.length, numRuns: 25, endOnFailure: true });
  });
});

it.each(['bare MCAP', 'MCAP without chunks', 'ROS 1'])(
  '%s yields every message that ends before the cut',
  async (name) => {
    const { path, bytes } = await written(CONTAINERS[name]);
    for (const index of [25, 95, 185]) {
      const { data } = messages[index].message;
      writeFileSync(path, bytes.subarray(0, bytes.indexOf(data) + data.length - 1));
      const said = `${index} messages over ${((index - 1) / 100).toFixed(1)} s were recovered`;
      expect(await readAll(path)).toMatchObject({
        digests: digests.slice(0, index),
        warnings: [expect.stringContaining(said)],
      });
    }
  },
);

it('finds the rows of a cut database though the pages that led to them are gone', async () => {
  const many = sampleMessages(1500, 0).filter(({ topic }) => topic === '/imu');
  const path = await CONTAINERS['sqlite3 with small pages'](folderWith(), many);
  const bytes = readFileSync(path);
  for (const index of [1200, 700, 40]) {
    const page = Math.floor(bytes.lastIndexOf(encoded(many[index]).data) / 512);
    truncateSync(path, 512 * page + 100);
    const read = await readAll(path);
    expect(read.digests).toEqual(many.slice(0, index).map(digest));
    expect(read.warnings).toEqual([expect.stringContaining(`${index} messages`)]);
  }
});

it('reads the chunk that a ROS 1 recorder left open', async () => {
  const path = join(folderWith(), 'run.bag.active');
  await writeRos1(path, messages, 'none', 60, true);
  expect(await readAll(path)).toMatchObject({ digests, warnings: [expect.stringContaining('200 messages')] });
});

it('stops at the zeros that a power cut leaves', async () => {
  const { path, bytes } = await written(CONTAINERS['MCAP without chunks']);
  const end = bytes.indexOf(encoded(messages[150]).data) - 31;
  writeFileSync(path, bytes.fill(0, end));
  expect((await readAll(path)).digests).toEqual(digests.slice(0, 150));
});

it('leaves out a chunk whose checksum is wrong, and only that', async () => {
  const { path, bytes } = await written(CONTAINERS['bare MCAP']);
  bytes[bytes.indexOf(messages[95].message.data)] ^= 1;
  writeFileSync(path, bytes);
  const read = await readAll(path);
  expect(read.warnings).toEqual([expect.stringContaining('a damaged chunk')]);
  expect(digests).toEqual(expect.arrayContaining(read.digests));
  expect(read.digests.length).toBeGreaterThan(150);
});

it('reads on after a compressed chunk that is damaged', async () => {
  const { path, bytes } = await written(CONTAINERS['ROS 1 with lz4']);
  const frame = bytes.indexOf('04224d18', bytes.length >> 1, 'hex');
  writeFileSync(path, bytes.fill(0xf0, frame + 11, frame + 60));
  expect((await readAll(path)).digests).toHaveLength(175);
});

it('stops unpacking a file when it is told to', async () => {
  const { path } = await written(CONTAINERS['MCAP compressed by file']);
  await expect(openRecording(path, AbortSignal.abort())).rejects.toThrow(/aborted/);
});

describe('past a limit', () => {
  it('refuses a chunk that claims to unpack to terabytes', async () => {
    const path = join(folderWith(), 'run.mcap');
    await mcap('lz4')(path, messages.map(encoded));
    const bytes = readFileSync(path);
    bytes.writeBigUInt64LE(1n << 42n, bytes.indexOf('lz4') - 16);
    writeFileSync(path, bytes);
    await expect(drain(path)).rejects.toThrow(
      /run.mcap: a compressed chunk claims 4398046511104 bytes, past the limit/,
    );
  });

  it('refuses a record larger than any real one, without reading it', async () => {
    const path = fileWith('run.mcap', Buffer.from('894d434150300d0a' + '06' + '0000008000000000', 'hex'));
    truncateSync(path, 3 * 2 ** 30);
    await expect(drain(path)).rejects.toThrow(/run.mcap: a record claims 2147483657 bytes, past the limit/);
  });

  it('refuses a file that unpacks out of all proportion', async () => {
    const path = fileWith('run.db3.zstd', (await compressor('zstd'))(new Uint8Array(8 << 20)));
    await expect(drain(path)).rejects.toThrow(/unpacks to more than 2000 times its size/);
  });
});
