import { crc32 } from 'node:zlib';
import type * as Mcap from '@mcap/core';
import type { Contents } from '../recording';
import type { BagFile } from './bag-file';
import { createChannel, type Channel, type StoredMessage } from './channel';
import { forEachRecord, openRecordFile, type RecordFormat, type Span } from './record-file';
import type { PackedChunk } from './unpack-chunks';

export const MCAP_MAGIC = '\x89MCAP0\r\n';

/** An opcode and a length. */
const PREFIX = 9;
const MESSAGE_DATA = PREFIX + 22;
const CHUNK_COMPRESSION = PREFIX + 32;
const FOOTER = PREFIX + 20;

const HEADLESS_CHUNK: PackedChunk = { compression: '', stored: new Uint8Array(0), size: NaN, checksum: 0 };

/**
 * The library parses every record but chunks and messages. Its readers copy those three times over, and give up on a
 * chunk that is cut short.
 */
class McapFormat implements RecordFormat {
  readonly name = 'MCAP';
  readonly firstRecord = MCAP_MAGIC.length;
  readonly channels = new Map<number, Channel>();
  private readonly schemas = new Map<number, string>();

  constructor(
    private readonly file: BagFile,
    private readonly library: typeof Mcap,
  ) {}

  recordSize(bytes: Buffer, at: number): number {
    if (at + PREFIX > bytes.length) return Infinity;
    // Space that was allotted but never written reads as zeros.
    if (bytes[at] === 0 || bytes.readUInt16LE(at + 7) !== 0) return NaN;
    return PREFIX + bytes.readUIntLE(at + 1, 6);
  }

  readChunk(record: Buffer): PackedChunk | undefined {
    if (record[0] !== this.library.Opcode.CHUNK || record.length <= CHUNK_COMPRESSION) return undefined;
    const nameEnd = CHUNK_COMPRESSION + record.readUInt32LE(PREFIX + 28);
    if (nameEnd + 8 > record.length) return HEADLESS_CHUNK;
    return {
      compression: record.toString('utf8', CHUNK_COMPRESSION, nameEnd),
      stored: record.subarray(nameEnd + 8, nameEnd + 8 + Number(record.readBigUInt64LE(nameEnd))),
      size: Number(record.readBigUInt64LE(PREFIX + 16)),
      checksum: record.readUInt32LE(PREFIX + 24),
    };
  }

  readRecord(record: Buffer): StoredMessage | undefined {
    const { MESSAGE, SCHEMA, CHANNEL } = this.library.Opcode;
    if (record[0] === SCHEMA || record[0] === CHANNEL) this.note(this.parse(record));
    if (record[0] !== MESSAGE || record.length < MESSAGE_DATA) return undefined;
    const channel = this.channels.get(record.readUInt16LE(PREFIX));
    return channel && { channel, received: record.readBigUInt64LE(PREFIX + 6), data: record.subarray(MESSAGE_DATA) };
  }

  async readIndex(): Promise<Span[] | undefined> {
    const footerAt = this.file.size - MCAP_MAGIC.length - FOOTER;
    const footer = this.isClosed() ? this.parse(this.file.readNow(footerAt, FOOTER)) : undefined;
    if (footer?.type !== 'Footer' || footer.summaryStart === 0n) return undefined;
    const summary = await this.file.read(
      Number(footer.summaryStart),
      footerAt + FOOTER - 4 - Number(footer.summaryStart),
    );
    if (footer.summaryCrc !== 0 && footer.summaryCrc !== crc32(summary)) return undefined;

    const chunks: (Omit<Span, 'topics'> & { ids: number[] })[] = [];
    let counts = new Map<number, bigint>();
    forEachRecord(this, summary, (bytes) => {
      const record = this.parse(bytes);
      this.note(record);
      if (record?.type === 'Statistics') counts = record.channelMessageCounts;
      if (record?.type !== 'ChunkIndex') return;
      const { messageStartTime: start, messageEndTime: end, chunkStartOffset, chunkLength } = record;
      const ids = [...record.messageIndexOffsets.keys()];
      chunks.push({ offset: Number(chunkStartOffset), bytes: Number(chunkLength), start, end, ids });
    });
    if (chunks.length === 0 || counts.size === 0) return undefined;
    for (const [id, count] of counts) {
      const channel = this.channels.get(id);
      if (!channel) return undefined;
      channel.count = Number(count);
    }
    const names = (ids: number[]) => ids.flatMap((id) => this.channels.get(id)?.name ?? []);
    return chunks
      .filter(({ ids, end }) => ids.length > 0 || end > 0n || chunks.length === 1)
      .map(({ ids, ...span }) => ({ ...span, topics: names(ids.length > 0 ? ids : [...counts.keys()]) }))
      .sort((a, b) => a.offset - b.offset);
  }

  isClosed(): boolean {
    const magicAt = this.file.size - MCAP_MAGIC.length;
    return magicAt > FOOTER && this.file.readNow(magicAt, MCAP_MAGIC.length).toString('latin1') === MCAP_MAGIC;
  }

  private parse(record: Buffer): Mcap.TypedMcapRecord | undefined {
    // The library's reader expects a file to end with its magic.
    const isFooter = record[0] === this.library.Opcode.FOOTER;
    const reader = new this.library.McapStreamReader({ noMagicPrefix: true });
    reader.append(isFooter ? Buffer.concat([record, Buffer.from(MCAP_MAGIC, 'latin1')]) : record);
    try {
      return reader.nextRecord();
    } catch {
      return undefined;
    }
  }

  private note(record: Mcap.TypedMcapRecord | undefined): void {
    if (record?.type === 'Schema') this.schemas.set(record.id, record.name);
    if (record?.type !== 'Channel' || this.channels.has(record.id)) return;
    const type = this.schemas.get(record.schemaId);
    if (type === undefined && record.schemaId !== 0) return;
    this.channels.set(record.id, createChannel(record.topic, type ?? 'unknown', record.messageEncoding));
  }
}

export async function openMcap(file: BagFile): Promise<Contents> {
  const format = new McapFormat(file, await import('@mcap/core'));
  return openRecordFile(file, format, (reached) => format.isClosed() && reached === file.size - MCAP_MAGIC.length);
}
