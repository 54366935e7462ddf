import { writeFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { damaged, readsOrRefuses } from '../testing/damage';
import { fileWith } from '../testing/scratch';
import { readCloud } from './cloud-file';
import { decompressLzf } from './lzf';

const ROWS = [
  [1, 2, 3, 4],
  [NaN, NaN, NaN, 5],
  [0, 0, 0, 6],
  [-1.5, 0.25, 8, 7],
];
const VALID = [1, 2, 3, 0, -1.5, 0.25, 8, 0];

const bytesOf = (array) => Buffer.from(array.buffer);
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const text = ROWS.map((row) => `${row.join(' ').toLowerCase()}\n`).join('');
const binary = join(
  ...ROWS.flatMap((row) => [bytesOf(Float32Array.from(row.slice(0, 3))), bytesOf(Uint16Array.of(row[3]))]),
);
const byField = join(
  ...[0, 1, 2, 3].map((k) => bytesOf((k < 3 ? Float32Array : Uint16Array).from(ROWS, (row) => row[k]))),
);
const literals = join([31], byField.subarray(0, 32), [23], byField.subarray(32));

const pcd = (data, shape = 'WIDTH 2\nHEIGHT 2\nPOINTS 4') =>
  `# .PCD v0.7\nVERSION 0.7\nFIELDS x y z ring\nSIZE 4 4 4 2\nTYPE F F F U\nCOUNT 1 1 1 1\n${shape}\nDATA ${data}\n`;
const ply = (format, type = 'float', before = '') =>
  `ply\nformat ${format} 1.0\n${before}element vertex 4\n${[...'xyz'].map((axis) => `property ${type} ${axis}\n`).join('')}` +
  `property ${type === 'float' ? 'ushort' : type} scalar_ring\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n`;

const FILES = [
  ['ascii.pcd', join(pcd('ascii'), text)],
  [
    'saved on Windows.PCD',
    join('\ufeff', (pcd('ascii') + text + '\n').replaceAll('\n', ' \r\n').replaceAll(' ', '\t')),
  ],
  ['binary.pcd', join(pcd('binary'), binary)],
  ['padded as PCL does.pcd', join(pcd('binary'), binary, Buffer.alloc(3000))],
  [
    'compressed.pcd',
    join(pcd('binary_compressed'), bytesOf(Uint32Array.of(literals.length, 56)), literals, Buffer.alloc(99)),
  ],
  ['ascii.ply', join(ply('ascii', 'float', 'element camera 1\nproperty float f\n'), '9\n', text, '3 0 1 2\n')],
  [
    'little-endian.ply',
    join(ply('binary_little_endian', 'float', 'element camera 1\nproperty uchar f\n'), [9], binary),
  ],
  [
    'big-endian doubles.ply',
    join(ply('binary_big_endian', 'double'), bytesOf(Float64Array.from(ROWS.flat())).swap64()),
  ],
];

it.each(FILES)('reads the valid points and beams of %s', async (name, content) => {
  const { points, beams } = await readCloud(fileWith(name, content));
  expect([[...points], [...beams]]).toEqual([VALID, [4, 7]]);
});

it('reads a KITTI scan', async () => {
  expect([...(await readCloud(fileWith('0.bin', bytesOf(Float32Array.from(ROWS.flat()))))).points]).toEqual(VALID);
});

it('takes its stamp from absolute point times', async () => {
  const header = 'FIELDS x y z timestamp\nSIZE 4 4 4 8\nTYPE F F F F\nPOINTS 2\nDATA ascii\n';
  const scan = await readCloud(fileWith('timed.pcd', `${header}1 0 0 1700000000.5625\n0 1 0 1700000000.5\n`));
  expect([scan.stamp, scan.points[3], scan.points[7]]).toEqual([1_700_000_000_500_000_000n, 0.0625, 0]);
});

it("follows LZF's references, also where they overlap what they write", () => {
  const output = decompressLzf(Uint8Array.of(1, 97, 98, 0x40, 1, 0xe0, 2, 0), 17);
  expect(Buffer.from(output).toString()).toBe('ababab' + 'b'.repeat(11));
});

it.each([
  ['a.pcd', join(pcd('binary'), binary.subarray(0, 30)), /a.pcd: holds 2 of the 4 points its header gives/],
  ['a.pcd', pcd('ascii') + '1 2 3 4\n', /holds 1 of the 4 points/],
  ['a.pcd', pcd('ascii') + '1,5 2 3 4\n', /point 1 has "1,5" where a number belongs/],
  ['a.pcd', pcd('ascii').replace('x y z', 'a b c') + text, /it has no field x, only: a, b, c, ring/],
  ['a.pcd', pcd('binary', 'POINTS 4000000000'), /claims 4000000000 points, past the limit of 50000000/],
  ['a.pcd', join(pcd('binary_compressed', 'POINTS 40000000'), bytesOf(Uint32Array.of(1, 560e6)), [0]), /damaged/],
  ['a.ply', ply('ascii').replace('vertex 4', 'vertex 4000000000'), /past the limit/],
  ['a.bin', 'seventeen letters', /a KITTI scan has 16 to a point/],
  ['a.las', '', /rigcal reads .pcd, .ply, .bin/],
])('refuses a bad %s and names the cause', async (name, content, message) => {
  await expect(readCloud(fileWith(name, content))).rejects.toThrow(message);
});

it.each(FILES)('reads or clearly refuses %s with bytes overwritten', async (name, content) => {
  const path = fileWith(name, '');
  const survives = (bytes) => (writeFileSync(path, bytes), readsOrRefuses(path, () => readCloud(path)));
  await fc.assert(fc.asyncProperty(damaged(content), survives), { seed: 2, numRuns: 200 });
});
