import { checkLimit, DATATYPE_BYTES, DATATYPES, InputError, type PointCloud2, type PointField } from '@rigcal/messages';

/** A cloud file's content: a PointCloud2 but for its header. */
export type CloudBody = Omit<PointCloud2, 'header'>;
export type Column = Omit<PointField, 'offset'>;

export interface Shape {
  readonly width: number;
  readonly height: number;
}

export const columnBytes = ({ datatype, count }: Column): number => DATATYPE_BYTES[datatype] * count;
export const rowBytes = (columns: readonly Column[]): number => columns.reduce((sum, c) => sum + columnBytes(c), 0);

export function wholeNumber(text: string | undefined, what: string): number {
  if (text !== undefined && /^\d+$/.test(text)) return Number(text);
  throw new InputError(`its header gives ${text === undefined ? 'nothing' : `"${text}"`} for ${what}`);
}

/** The header's lines as words, up to the first line that matches `last`, and the bytes that follow it. */
export function splitHeader(file: Buffer, last: RegExp, format: string): { lines: string[][]; body: Buffer } {
  const end = last.exec(file.toString('latin1', 0, 1 << 16));
  if (!end) throw new InputError(`has no complete ${format} header`);
  const size = end.index + end[0].length;
  const lines = new TextDecoder().decode(file.subarray(0, size)).split('\n');
  return { lines: lines.map((line) => line.trim().split(/\s+/)), body: file.subarray(size) };
}

const cutShort = (found: number, expected: number) =>
  new InputError(`holds ${found} of the ${expected} points its header gives: the file is cut short`);

/** Points packed one after another. Bytes after the last are ignored, since PCL pads its files. */
export function binaryTable(columns: readonly Column[], shape: Shape, data: Uint8Array, bigEndian = false): CloudBody {
  const count = shape.width * shape.height;
  checkLimit('pointsPerCloud', count, 'the cloud');
  let step = 0;
  const fields = columns.map((column) => ({ ...column, offset: (step += columnBytes(column)) - columnBytes(column) }));
  if (count * step > data.length) throw cutShort(Math.floor(data.length / step), count);
  const steps = { point_step: step, row_step: step * shape.width };
  return { ...shape, ...steps, fields, is_bigendian: bigEndian, data: data.subarray(0, count * step), is_dense: false };
}

function parseNumber(word: string, point: number): number {
  const value = Number(word);
  if (!Number.isNaN(value) || /^[+-]?(nan|inf)/i.test(word)) return value;
  throw new InputError(`point ${point + 1} has "${word.slice(0, 40)}" where a number belongs`);
}

/** One point to a line, after `skip` other lines. Every value is kept as a float64. */
export function textTable(columns: readonly Column[], shape: Shape, text: Buffer, skip = 0): CloudBody {
  const count = shape.width * shape.height;
  const perPoint = columns.reduce((sum, column) => sum + column.count, 0);
  checkLimit('pointsPerCloud', count, 'the cloud');
  // A value takes at least two characters, which bounds what a false header can make us allocate.
  const values = new Float64Array(Math.min(count * perPoint, text.length));
  let point = -skip;
  for (let at = 0; at < text.length && point < count;) {
    const end = text.indexOf('\n', at) + 1 || text.length;
    const line = text.toString('latin1', at, end).trim();
    at = end;
    if (line === '' || point++ < 0) continue;
    const words = line.split(/\s+/);
    if (words.length !== perPoint) throw new InputError(`point ${point} has ${words.length} values, not ${perPoint}`);
    for (let k = 0; k < perPoint; k++) values[(point - 1) * perPoint + k] = parseNumber(words[k], point - 1);
  }
  if (point < count) throw cutShort(Math.max(0, point), count);
  const widened = columns.map((column) => ({ ...column, datatype: DATATYPES.float64 }));
  return binaryTable(widened, shape, new Uint8Array(values.buffer));
}
