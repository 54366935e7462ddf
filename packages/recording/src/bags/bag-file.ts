import { readSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { checkLimit, secondsBetween } from '@rigcal/messages';
import { earliest, latest, type Block, type RecordedTopic, type Warn } from '../recording';
import { Lease, type BufferPool } from './buffer-pool';
import { isZstd } from './compression';
import { unpackFile } from './unpack-file';

export class BagFile {
  private constructor(
    readonly path: string,
    readonly handle: FileHandle,
    readonly size: number,
    private readonly report: Warn,
    private readonly pool: BufferPool,
  ) {}

  /** A file compressed as a whole is unpacked first, as its index lies at its end. */
  static async open(path: string, report: Warn, pool: BufferPool, signal?: AbortSignal): Promise<BagFile> {
    const over = async (handle: FileHandle) => new BagFile(path, handle, (await handle.stat()).size, report, pool);
    const file = await over(await open(path));
    if (!isZstd(file.readNow(0, 4))) return file;
    return over(await unpackFile(file, signal).finally(() => file.handle.close()));
  }

  warn(text: string): void {
    this.report(`${this.path}: ${text}`);
  }

  warnCut(topics: readonly RecordedTopic[], blocks: readonly Pick<Block, 'start' | 'end'>[], stray?: number): void {
    const count = topics.reduce((sum, topic) => sum + topic.count, 0);
    const seconds = secondsBetween(earliest(blocks.map(({ start }) => start)), latest(blocks.map(({ end }) => end)));
    const rest = stray ? `; its last ${stray} bytes are no whole record` : '';
    this.warn(`is cut short or damaged: ${count} messages over ${seconds.toFixed(1)} s were recovered${rest}`);
  }

  lease(): Lease {
    return new Lease(this.pool);
  }

  /** Shorter than `length` at the end of the file. */
  async read(offset: number, length: number, lease?: Lease): Promise<Buffer> {
    const bytes = this.allocate(offset, length, lease);
    if (bytes.length === 0) return bytes;
    return bytes.subarray(0, (await this.handle.read(bytes, 0, bytes.length, offset)).bytesRead);
  }

  /** For reads too small to be worth a trip to another thread. */
  readNow(offset: number, length: number): Buffer {
    const bytes = this.allocate(offset, length);
    return bytes.length === 0 ? bytes : bytes.subarray(0, readSync(this.handle.fd, bytes, 0, bytes.length, offset));
  }

  private allocate(offset: number, length: number, lease?: Lease): Buffer {
    const available = Math.max(0, Math.min(length, this.size - offset));
    checkLimit('blockBytes', available, 'a record');
    return lease?.take(available) ?? Buffer.allocUnsafe(available);
  }
}
