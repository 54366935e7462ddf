import { checkLimit } from '@rigcal/messages';
import type { Lease } from '../buffer-pool';
import type { Pages } from './pages';

const INTERIOR = 5;
const LEAF = 13;

/** A row as its leaf page holds it. */
export interface Cell {
  readonly rowid: number;
  /** Bytes in the whole payload, of which `local` is the start and page `overflow` has the next. */
  readonly size: number;
  readonly local: Buffer;
  readonly overflow: number;
}

export type Value = null | bigint | string | Buffer;

class Varints {
  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  next(): number {
    let value = 0;
    for (let k = 0; k < 8; k++) {
      const byte = this.bytes[this.at++] ?? 0;
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
    return value * 256 + (this.bytes[this.at++] ?? 0);
  }
}

/** The first page begins with the file's header. */
const headerOf = (number: number): number => (number === 1 ? 100 : 0);

function cellOffsets(page: Buffer, header: number): number[] {
  const list = header + (page[header] === LEAF ? 8 : 12);
  const count = Math.min(page.readUInt16BE(header + 3), (page.length - list) >> 1);
  return Array.from({ length: count }, (_, k) => page.readUInt16BE(list + 2 * k)).filter((at) => at + 4 <= page.length);
}

/** None if the page is no leaf of a table. */
export function readCells(pages: Pages, number: number, page = pages.page(number)): Cell[] {
  if (page?.[headerOf(number)] !== LEAF) return [];
  // How much of a payload stays on its page is fixed by the file format.
  const most = pages.usable - 35;
  const least = Math.floor(((pages.usable - 12) * 32) / 255) - 23;
  return cellOffsets(page, headerOf(number)).flatMap((at) => {
    const varints = new Varints(page, at);
    const [size, rowid] = [varints.next(), varints.next()];
    const fitted = least + ((size - least) % (pages.usable - 4));
    const end = varints.at + (size <= most ? size : fitted <= most ? fitted : least);
    if (end + (size > most ? 4 : 0) > page.length) return [];
    return { rowid, size, local: page.subarray(varints.at, end), overflow: size > most ? page.readUInt32BE(end) : 0 };
  });
}

/** Visits a table's leaves in row order. False if some could not be reached. */
export function forEachLeaf(pages: Pages, root: number, visit: (number: number, cells: Cell[]) => void): boolean {
  const seen = new Set<number>();
  let whole = true;
  for (let stack = [root], number; (number = stack.pop()) !== undefined;) {
    const page = seen.has(number) ? undefined : pages.page(number);
    const header = headerOf(number);
    seen.add(number);
    if (page?.[header] === LEAF) visit(number, readCells(pages, number, page));
    else if (page?.[header] !== INTERIOR) whole = false;
    else stack.push(...[...cellOffsets(page, header), header + 8].map((at) => page.readUInt32BE(at)).reverse());
  }
  return whole;
}

export async function readPayload(
  pages: Pages,
  { local, overflow, size }: Cell,
  lease: Lease,
): Promise<Buffer | undefined> {
  checkLimit('messageBytes', size, 'a row');
  return local.length === size ? local : pages.readPayload(local, overflow, size, lease);
}

const FIXED_SIZES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

function toValue(type: number, bytes: Buffer): Value {
  if (type >= 12) return type % 2 === 0 ? bytes : bytes.toString();
  if (type === 8 || type === 9) return BigInt(type - 8);
  if (type < 1 || type > 6 || bytes.length < FIXED_SIZES[type]) return null;
  return type === 6 ? bytes.readBigInt64BE() : BigInt(bytes.readIntBE(0, bytes.length));
}

/** The first `most` columns of a row. From the local part of a payload, a long value comes back shortened. */
export function readColumns(payload: Buffer, most: number): Value[] {
  const types = new Varints(payload, 0);
  const headerSize = Math.min(types.next(), payload.length);
  const values = [];
  for (let at = headerSize; types.at < headerSize && values.length < most;) {
    const type = types.next();
    values.push(toValue(type, payload.subarray(at, (at += FIXED_SIZES[type] ?? Math.floor((type - 12) / 2)))));
  }
  return values;
}

/** For small tables. */
export async function readRows(
  pages: Pages,
  root: number,
  columns: number,
  lease: Lease,
): Promise<Map<number, Value[]>> {
  const cells: Cell[] = [];
  forEachLeaf(pages, root, (_, found) => cells.push(...found));
  const rows = new Map<number, Value[]>();
  for (const cell of cells)
    rows.set(cell.rowid, readColumns((await readPayload(pages, cell, lease)) ?? cell.local, columns));
  return rows;
}
