import { InputError } from '@rigcal/messages';
import type { Contents } from '../recording';
import type { BagFile } from './bag-file';
import { createChannel, type Channel, type StoredMessage } from './channel';
import { forEachRecord, openRecordFile, type RecordFormat, type Span } from './record-file';
import type { PackedChunk } from './unpack-chunks';

export const ROS1_MAGIC = '#ROSBAG V2.0\n';

const OPS = { message: 2, chunk: 5, chunkInfo: 6, connection: 7 };

/** A list of `name=value`, each after its length. A value that is missing or short reads as zeros. */
class Fields {
  constructor(private readonly bytes: Buffer) {}

  private find(name: string, size = 0): Buffer {
    const { bytes } = this;
    for (let at = 4, end; at <= bytes.length; at = end + 4) {
      end = at + bytes.readUInt32LE(at - 4);
      const value = at + name.length + 1;
      const matches = bytes[value - 1] === 0x3d && bytes.toString('latin1', at, value - 1) === name;
      if (matches && value + size <= end && end <= bytes.length) return bytes.subarray(value, end);
    }
    return Buffer.alloc(size);
  }

  text = (name: string): string => this.find(name).toString();
  integer = (name: string, size: number): number => this.find(name, size).readUIntLE(0, Math.min(size, 6));

  time(name: string): bigint {
    const bytes = this.find(name, 8);
    return BigInt(bytes.readUInt32LE(0)) * 1_000_000_000n + BigInt(bytes.readUInt32LE(4));
  }
}

function split(record: Buffer): { op: number; header: Fields; data: Buffer } {
  const headerEnd = record.length < 4 ? 0 : 4 + record.readUInt32LE(0);
  const header = new Fields(record.subarray(4, headerEnd));
  return { op: header.integer('op', 1), header, data: record.subarray(headerEnd + 4) };
}

/** Read here because the library for ROS 1 bags needs their index, which a recorder writes last. */
class Ros1Format implements RecordFormat {
  readonly name = 'ROS 1 bag';
  readonly firstRecord = ROS1_MAGIC.length;
  readonly channels = new Map<number, Channel>();

  constructor(
    private readonly file: BagFile,
    private readonly header: Fields,
  ) {}

  recordSize(bytes: Buffer, at: number): number {
    if (at + 4 > bytes.length) return Infinity;
    const header = bytes.readUInt32LE(at);
    if (header < 8) return NaN;
    return at + header + 8 > bytes.length ? Infinity : header + 8 + bytes.readUInt32LE(at + 4 + header);
  }

  readChunk(record: Buffer): PackedChunk | undefined {
    const { op, header, data } = split(record);
    // A chunk left open claims to be empty. Its records follow it.
    if (op !== OPS.chunk || data.length === 0) return undefined;
    return { compression: header.text('compression'), stored: data, size: header.integer('size', 4), checksum: 0 };
  }

  readRecord(record: Buffer): StoredMessage | undefined {
    const { op, header, data } = split(record);
    const id = header.integer('conn', 4);
    const channel = this.channels.get(id);
    if (op === OPS.connection && !channel) {
      this.channels.set(id, createChannel(header.text('topic'), new Fields(data).text('type'), 'ros1'));
    }
    return op === OPS.message && channel ? { channel, received: header.time('time'), data } : undefined;
  }

  async readIndex(): Promise<Span[] | undefined> {
    const indexAt = this.header.integer('index_pos', 8);
    if (indexAt === 0 || indexAt > this.file.size) return undefined;
    const chunks: Omit<Span, 'bytes'>[] = [];
    forEachRecord(this, await this.file.read(indexAt, Infinity), (record) => {
      this.readRecord(record);
      const { op, header, data } = split(record);
      if (op !== OPS.chunkInfo) return;
      const topics = [];
      for (let at = 0; at < data.length; at += 8) {
        const channel = this.channels.get(data.readUInt32LE(at));
        if (!channel) return;
        channel.count += data.readUInt32LE(at + 4);
        topics.push(channel.name);
      }
      const [start, end] = [header.time('start_time'), header.time('end_time')];
      chunks.push({ offset: header.integer('chunk_pos', 8), start, end, topics });
    });
    if (chunks.length !== this.header.integer('chunk_count', 4)) return undefined;
    chunks.sort((a, b) => a.offset - b.offset);
    return chunks.map((chunk, k) => ({ ...chunk, bytes: (chunks.at(k + 1)?.offset ?? indexAt) - chunk.offset }));
  }
}

export function openRos1(file: BagFile): Promise<Contents> {
  const { header } = split(file.readNow(ROS1_MAGIC.length, 4096));
  if (header.text('encryptor')) throw new InputError('is encrypted: run `rosbag decrypt` on it first');
  return openRecordFile(file, new Ros1Format(file, header), () => false);
}
