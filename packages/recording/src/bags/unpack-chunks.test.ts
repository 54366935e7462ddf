import { crc32 } from 'node:zlib';
import { expect, it } from '@jest/globals';
import { onWorker, shared } from '@rigcal/threads/testing';
import { compressor } from '../testing/compressors';

const records = Uint8Array.from({ length: 5000 }, (_, k) => k % 251);

it.each(['none', 'zstd', 'lz4', 'bz2'])(
  'a worker unpacks and checks chunks, with room or without: %s',
  async (compression) => {
    const stored = shared((await compressor(compression))(records));
    const sound = { compression, stored, size: records.length, checksum: crc32(records) };
    const chunks = [sound, { ...sound, checksum: 1 }, sound];
    const unpacked = await onWorker('unpack-chunks', { chunks, room: shared(new Uint8Array(2 * records.length)) });
    expect(unpacked.map(({ intact }) => intact)).toEqual([true, false, true]);
    expect(unpacked.map((chunk) => Buffer.compare(chunk.records, records))).toEqual([0, 0, 0]);
  },
);

it('a worker names a compression that it does not know', async () => {
  const chunks = [{ compression: 'rar', stored: records, size: 1, checksum: 0 }];
  await expect(onWorker('unpack-chunks', { chunks })).rejects.toMatchObject({
    message: expect.stringContaining('"rar"'),
  });
});
