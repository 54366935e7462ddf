import { DATATYPES, InputError } from '@rigcal/messages';
import { binaryTable, rowBytes, splitHeader, textTable, wholeNumber, type CloudBody, type Column } from './table';

const { int8, uint8, int16, uint16, int32, uint32, float32, float64 } = DATATYPES;
const CLASSIC_TYPES = { char: int8, uchar: uint8, short: int16, ushort: uint16, int: int32, uint: uint32 };
const TYPES = new Map<string, number>(
  Object.entries({ ...DATATYPES, ...CLASSIC_TYPES, float: float32, double: float64 }),
);

interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: string[][];
}

function columnsOf({ name, properties }: Element): Column[] {
  return properties.map(([type, property = '']) => {
    const datatype = TYPES.get(type);
    if (!datatype) throw new InputError(`its element ${name} has a property of type ${type}; only numbers can be read`);
    // CloudCompare prefixes every field it does not know.
    return { name: property.replace(/^scalar_/, ''), datatype, count: 1 };
  });
}

export function parsePly(file: Buffer): CloudBody {
  const { lines, body } = splitHeader(file, /^end_header[ \t\r]*(\n|$)/m, 'PLY');
  const elements: Element[] = [];
  for (const [key, ...words] of lines) {
    if (key === 'element')
      elements.push({ name: words[0], count: wholeNumber(words[1], "an element's count"), properties: [] });
    if (key === 'property') elements.at(-1)?.properties.push(words);
  }
  const vertex = elements.find(({ name }) => name === 'vertex');
  if (!vertex) throw new InputError('has no vertex element');
  const before = elements.slice(0, elements.indexOf(vertex));
  const total = (size: (element: Element) => number) => before.reduce((sum, each) => sum + each.count * size(each), 0);
  const shape = { width: vertex.count, height: 1 };

  const format = lines.find(([key]) => key === 'format')?.[1] ?? 'none';
  if (format === 'ascii')
    return textTable(
      columnsOf(vertex),
      shape,
      body,
      total(() => 1),
    );
  if (!/^binary_(little|big)_endian$/.test(format))
    throw new InputError(`has format ${format}, which PLY does not define`);
  const points = body.subarray(total((each) => rowBytes(columnsOf(each))));
  return binaryTable(columnsOf(vertex), shape, points, format === 'binary_big_endian');
}
