import { checkLimit, DATATYPES, InputError } from '@rigcal/messages';
import { decompressLzf } from './lzf';
import {
  binaryTable,
  columnBytes,
  rowBytes,
  splitHeader,
  textTable,
  wholeNumber,
  type CloudBody,
  type Column,
} from './table';

const KINDS = new Map([
  ['F', 'float'],
  ['U', 'uint'],
  ['I', 'int'],
]);

function datatypeOf(type: string, size: string): number {
  const found = Object.entries(DATATYPES).find(([name]) => name === `${KINDS.get(type)}${8 * Number(size)}`);
  if (!found)
    throw new InputError(`its header has a field of TYPE ${type} and SIZE ${size}, which PCD does not define`);
  return found[1];
}

/** Compressed points are stored field by field. */
function decompress(body: Buffer, columns: readonly Column[], count: number): Uint8Array {
  if (count === 0) return body;
  const step = rowBytes(columns);
  if (body.length < 8 || 8 + body.readUInt32LE(0) > body.length) throw new InputError('is cut short');
  const size = body.readUInt32LE(4);
  checkLimit('blockBytes', size, 'the decompressed cloud');
  if (size !== count * step) throw new InputError(`holds ${size} bytes of points; its header gives ${count * step}`);
  const byField = decompressLzf(body.subarray(8, 8 + body.readUInt32LE(0)), size);
  const byPoint = new Uint8Array(size);
  let read = 0;
  let offset = 0;
  for (const bytes of columns.map(columnBytes)) {
    for (let at = offset; at < size; at += step) for (let k = 0; k < bytes; k++) byPoint[at + k] = byField[read++];
    offset += bytes;
  }
  return byPoint;
}

export function parsePcd(file: Buffer): CloudBody {
  const { lines, body } = splitHeader(file, /^[ \t]*DATA[ \t][^\n]*(\n|$)/m, 'PCD');
  const header = new Map(lines.map(([key, ...values]) => [key, values]));
  const columns = (header.get('FIELDS') ?? header.get('COLUMNS') ?? []).map((name, k) => ({
    name,
    datatype: datatypeOf(header.get('TYPE')?.[k] ?? 'F', header.get('SIZE')?.[k] ?? '4'),
    count: wholeNumber(header.get('COUNT')?.[k] ?? '1', 'COUNT'),
  }));
  const width = wholeNumber((header.get('WIDTH') ?? header.get('POINTS'))?.[0], 'WIDTH');
  const height = wholeNumber(header.get('HEIGHT')?.[0] ?? '1', 'HEIGHT');
  const count = wholeNumber(header.get('POINTS')?.[0] ?? `${width * height}`, 'POINTS');
  checkLimit('pointsPerCloud', count, 'the cloud');
  const shape = count === width * height ? { width, height } : { width: count, height: 1 };

  const encoding = header.get('DATA')?.[0] ?? 'nothing';
  if (encoding === 'ascii') return textTable(columns, shape, body);
  if (encoding === 'binary') return binaryTable(columns, shape, body);
  if (encoding !== 'binary_compressed') throw new InputError(`has DATA ${encoding}, which PCD does not define`);
  // PCL names padding "_", and leaves it out when it compresses.
  const stored = columns.filter(({ name }) => name !== '_');
  return binaryTable(stored, shape, decompress(body, stored, count));
}
