import { readFile, stat } from 'node:fs/promises';
import { checkLimit, InputError } from '@rigcal/messages';
import type { BagFile } from '../bag-file';
import type { Lease } from '../buffer-pool';

const LOG_HEADER = 32;
const FRAME_HEADER = 24;

/** The committed pages of a write-ahead log, where a recorder that lost power leaves its newest. */
async function readLog(path: string, pageSize: number): Promise<Map<number, Buffer>> {
  const pages = new Map<number, Buffer>();
  const size = (await stat(path).catch(() => undefined))?.size ?? 0;
  if (size < LOG_HEADER) return pages;
  checkLimit('blockBytes', size, 'its write-ahead log');
  const log = await readFile(path);
  const salt = log.subarray(16, 24);
  const frameSize = FRAME_HEADER + pageSize;
  let committed = LOG_HEADER;
  // A log is reused from its start: frames with another salt are left from before.
  for (
    let at = LOG_HEADER;
    at + frameSize <= log.length && salt.equals(log.subarray(at + 8, at + 16));
    at += frameSize
  ) {
    if (log.readUInt32BE(at + 4) === 0) continue;
    for (; committed <= at; committed += frameSize) {
      pages.set(log.readUInt32BE(committed), log.subarray(committed + FRAME_HEADER, committed + frameSize));
    }
  }
  return pages;
}

/** A database file as numbered pages, from 1. */
export class Pages {
  /** The part of a page that holds content. */
  readonly usable: number;
  /** How many there are, and how many the database believes it has. */
  readonly count: number;
  readonly claimed: number;

  private constructor(
    private readonly file: BagFile,
    readonly size: number,
    private readonly logged: ReadonlyMap<number, Buffer>,
  ) {
    const header = logged.get(1) ?? file.readNow(0, 100);
    this.usable = size - header[20];
    this.claimed = header.readUInt32BE(28);
    const inFile = Math.floor(file.size / size);
    const highest = [...logged.keys()].reduce((a, b) => Math.max(a, b), inFile);
    this.count = Math.min(highest, inFile + logged.size + 1);
  }

  static async open(file: BagFile): Promise<Pages> {
    const header = file.readNow(0, 100);
    const code = header.length < 100 ? 0 : header.readUInt16BE(16);
    const size = code === 1 ? 65536 : code;
    if (size < 512 || (size & (size - 1)) !== 0) throw new InputError('its SQLite header is cut short or damaged');
    return new Pages(file, size, await readLog(`${file.path}-wal`, size));
  }

  page(number: number): Buffer | undefined {
    if (number < 1) return undefined;
    const page = this.logged.get(number) ?? this.file.readNow((number - 1) * this.size, this.size);
    return page.length === this.size ? page : undefined;
  }

  overflowPages(bytes: number): number {
    return Math.ceil(bytes / (this.usable - 4));
  }

  /**
   * A row's whole payload: `local`, then a chain of pages that each begin with the next one's number. A recorder lays
   * them one after another, so they are read in one go and closed up in place. Undefined if the chain is broken.
   */
  async readPayload(local: Buffer, firstOverflow: number, size: number, lease: Lease): Promise<Buffer | undefined> {
    let run = this.overflowPages(size - local.length);
    if (run > this.count) return undefined;
    const payload = lease.take(local.length + run * this.size);
    let filled = local.copy(payload);
    for (let next = firstOverflow; filled < size;) {
      const first = next;
      const base = filled;
      const read = await this.readRun(first, Math.min(run, this.overflowPages(size - filled)), payload, base);
      if (read === 0) return undefined;
      let used = 0;
      for (; used < read && next === first + used; used++) {
        const at = base + used * this.size;
        next = payload.readUInt32BE(at);
        payload.copyWithin(filled, at + 4, at + this.usable);
        filled += this.usable - 4;
      }
      run = 2 * used;
    }
    return payload.subarray(0, size);
  }

  /** Returns how many of the pages could be read. */
  private async readRun(first: number, count: number, target: Buffer, at: number): Promise<number> {
    if (first < 1) return 0;
    const { bytesRead } = await this.file.handle.read(target, at, count * this.size, (first - 1) * this.size);
    const inFile = Math.floor(bytesRead / this.size);
    if (this.logged.size === 0) return inFile;
    let read = 0;
    while (read < count && (this.logged.get(first + read)?.copy(target, at + read * this.size) || read < inFile))
      read++;
    return read;
  }
}
