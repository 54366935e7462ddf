import { sum } from '@rigcal/geometry';
import { reading } from '@rigcal/messages';
import { isShared, threaded } from '@rigcal/threads';
import { BLOCK_BYTES, earliest, latest, type Block, type Contents } from '../recording';
import type { BagFile } from './bag-file';
import type { Lease } from './buffer-pool';
import { tally, toRecorded, type Channel, type StoredMessage } from './channel';
import { isCompressed } from './compression';
import { asBuffer, unpackChunks, type Chunk, type PackedChunk } from './unpack-chunks';

const unpackOnThread = threaded('unpack-chunks', unpackChunks);

/** MCAP and ROS 1 bags are both a row of records, some of them chunks of further records, and an index at the end. */
export interface RecordFormat {
  readonly name: string;
  readonly firstRecord: number;
  /** Those met so far. */
  readonly channels: ReadonlyMap<number, Channel>;
  /** The length of the record at `at`: Infinity if too little of it is there to tell, NaN if it is no record. */
  recordSize(bytes: Buffer, at: number): number;
  /** Undefined unless the record, which may be cut short, is a chunk. */
  readChunk(record: Buffer): PackedChunk | undefined;
  /** Takes note of a channel, or returns a message. */
  readRecord(record: Buffer): StoredMessage | undefined;
  /** The chunks in file order, with the channels counted. Undefined if the file has no whole index. */
  readIndex(): Promise<Span[] | undefined>;
}

export interface Span extends Omit<Block, 'read'> {
  readonly offset: number;
}

/** The whole records at the start of `bytes`. Returns how many bytes they take. */
export function forEachRecord(format: RecordFormat, bytes: Buffer, visit: (record: Buffer) => void): number {
  let at = 0;
  for (let size; at + (size = format.recordSize(bytes, at)) <= bytes.length; at += size) {
    visit(bytes.subarray(at, at + size));
  }
  return at;
}

function unpack(chunks: readonly PackedChunk[], lease: Lease): Promise<Chunk[]> {
  const room = lease.share(sum(chunks.map(({ compression, size }) => (isCompressed(compression) ? size : 0))));
  const isWork = room !== undefined || chunks.some(({ checksum }) => checksum !== 0);
  return (isWork && isShared(chunks[0].stored) ? unpackOnThread : unpackChunks)({ chunks, room });
}

/** Messages stay views of the bytes read. */
async function readMessages(format: RecordFormat, bytes: Buffer, lease: Lease) {
  const records: Buffer[] = [];
  const whole = forEachRecord(format, bytes, (record) => records.push(record));
  const cut = bytes.subarray(whole);
  const packed = [...records, cut].map((record) => format.readChunk(record));
  const chunks = await unpack(
    packed.filter((chunk) => chunk !== undefined),
    lease,
  );

  const found: StoredMessage[] = [];
  const take = (record: Buffer) => {
    const message = format.readRecord(record);
    if (message) found.push(message);
  };
  let intact = cut.length === 0;
  records.forEach((record, k) => {
    const chunk = packed[k] && chunks.shift();
    if (!chunk) take(record);
    else if (!chunk.intact || forEachRecord(format, asBuffer(chunk.records), take) < chunk.records.length)
      intact = false;
  });
  // What remains is the chunk that was cut, if any.
  for (const chunk of chunks) forEachRecord(format, asBuffer(chunk.records), take);
  return { found, intact };
}

/** Reads the whole file to learn what its index would have said. */
async function scan(file: BagFile, format: RecordFormat): Promise<{ spans: Span[]; reached: number }> {
  const spans: Span[] = [];
  for (let offset = format.firstRecord; ;) {
    const lease = file.lease();
    let bytes = await file.read(offset, BLOCK_BYTES, lease);
    const first = format.recordSize(bytes, 0);
    if (first > bytes.length && first < Infinity) bytes = await file.read(offset, first, lease);
    const whole = forEachRecord(format, bytes, () => undefined);
    if (whole > 0) bytes = bytes.subarray(0, whole);
    const { found } = await readMessages(format, bytes, lease);
    if (found.length > 0) spans.push({ offset, bytes: bytes.length, ...tally(found) });
    lease.end();
    if (whole === 0) return { spans, reached: offset };
    offset += whole;
  }
}

/** Joins neighbours, so that small chunks are read many at a time. */
function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const bytes = span.offset + span.bytes - (last?.offset ?? 0);
    if (!last || bytes > BLOCK_BYTES || bytes < last.bytes + span.bytes) {
      joined.push(span);
      continue;
    }
    joined[joined.length - 1] = {
      offset: last.offset,
      bytes,
      start: earliest([last.start, span.start]),
      end: latest([last.end, span.end]),
      topics: [...new Set([...last.topics, ...span.topics])],
    };
  }
  return joined;
}

/** `isClosed` says whether a file whose records end at this byte was finished by its recorder. */
export async function openRecordFile(
  file: BagFile,
  format: RecordFormat,
  isClosed: (reached: number) => boolean,
): Promise<Contents> {
  const index = await format.readIndex().catch(() => undefined);
  if (!index) for (const channel of format.channels.values()) channel.count = 0;
  const { spans, reached } = index ? { spans: joinSpans(index), reached: Infinity } : await scan(file, format);
  if (!index && !isClosed(reached)) file.warnCut([...format.channels.values()], spans, file.size - reached);

  const toBlock = ({ offset, ...span }: Span): Block => ({
    ...span,
    read: (wants) =>
      reading(file.path, async () => {
        const lease = file.lease();
        const { found, intact } = await readMessages(format, await file.read(offset, span.bytes, lease), lease);
        if (!intact && offset < reached) file.warn(`a damaged chunk near byte ${offset} is left out`);
        return toRecorded(
          found.filter(({ channel }) => wants(channel.name)),
          lease,
        );
      }),
  });
  return { format: format.name, topics: [...format.channels.values()], blocks: spans.map(toBlock) };
}
