import { randomUUID } from 'node:crypto';
import { readSync, writeFileSync } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkLimit, InputError, secondsBetween } from '@rigcal/messages';
import { earliest, latest, type Block, type RecordedTopic, type Warn } from '../recording';
import { Lease, type BufferPool } from './buffer-pool';
import { isZstd, streamZstd } from './compression';

/** Sensor data shrinks a few times over, and a database of empty pages a few hundred. */
const GREATEST_RATIO = 2000;

export class BagFile {
  private constructor(
    readonly path: string,
    readonly handle: FileHandle,
    readonly size: number,
    private readonly report: Warn,
    private readonly pool: BufferPool,
  ) {}

  /** A file compressed as a whole is unpacked into a nameless temporary one, as its index lies at its end. */
  static async open(path: string, report: Warn, pool: BufferPool): Promise<BagFile> {
    const handle = await open(path);
    const file = new BagFile(path, handle, (await handle.stat()).size, report, pool);
    return isZstd(file.readNow(0, 4)) ? file.unpack().finally(() => handle.close()) : file;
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

  private *pieces(): Generator<Buffer> {
    for (let offset = 0; offset < this.size; offset += 1 << 20) yield this.readNow(offset, 1 << 20);
  }

  private async unpack(): Promise<BagFile> {
    const temporary = join(tmpdir(), `rigcal-${randomUUID()}`);
    const handle = await open(temporary, 'wx+', 0o600);
    await rm(temporary);
    let size = 0;
    try {
      const whole = await streamZstd(this.pieces(), (part) => {
        if ((size += part.length) > GREATEST_RATIO * this.size + (1 << 20)) {
          throw new InputError(`unpacks to more than ${GREATEST_RATIO} times its size, which is past the limit`);
        }
        writeFileSync(handle.fd, part);
      });
      if (!whole) this.warn(`its compressed data is cut short or damaged after ${size} bytes`);
      return new BagFile(this.path, handle, size, this.report, this.pool);
    } catch (error) {
      await handle.close();
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      throw new InputError(`there is no room to unpack it in ${tmpdir()}: set TMPDIR to a larger folder`);
    }
  }
}
