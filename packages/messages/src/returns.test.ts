import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { cloudLayout, DATATYPE_BYTES, DATATYPES, inferTimeConvention, measuredScan, readReturns } from '.';
import { pickIndices } from './thinning';

const SETTERS = [
  '',
  'Int8',
  'Uint8',
  'Int16',
  'Uint16',
  'Int32',
  'Uint32',
  'Float32',
  'Float64',
  'BigInt64',
  'BigUint64',
];

function cloudOf(types, rows, { height = 1, padding = 0, bigEndian = false } = {}) {
  let point_step = 1;
  const fields = Object.entries(types).map(([name, type]) => {
    const datatype = DATATYPES[type];
    return { name, datatype, count: 1, offset: (point_step += DATATYPE_BYTES[datatype]) - DATATYPE_BYTES[datatype] };
  });
  const width = rows.length / height;
  const row_step = width * point_step + padding;
  const view = new DataView(new ArrayBuffer(height * row_step));
  rows.forEach((row, i) => {
    const at = i * point_step + Math.floor(i / width) * padding;
    fields.forEach(({ datatype, offset }, k) =>
      view[`set${SETTERS[datatype]}`](at + offset, datatype > 8 ? BigInt(row[k]) : row[k], !bigEndian),
    );
  });
  return { fields, width, height, point_step, row_step, is_bigendian: bigEndian, data: new Uint8Array(view.buffer) };
}

const xyz = (type) => ({ x: type, y: type, z: type });
const ROWS = [
  [1, 2, 3, 10, 1],
  [NaN, 1, 1, 20, 2],
  [0, 0, 0, 30, 3],
  [1, -Infinity, 1, 40, 4],
  [0, 0, -4, 50, 5],
  [5, 6, 7, 60, 6],
];

it.each([
  ['unaligned float32', { ...xyz('float32'), t: 'uint32', ring: 'uint16' }, {}],
  ['float64 coordinates', { ...xyz('float64'), time: 'float64', channel: 'uint8' }, {}],
  ['padded rows', { ...xyz('float32'), t: 'float32', line: 'uint8' }, { height: 3, padding: 5 }],
  ['big-endian values', { ...xyz('float32'), t: 'uint32', ring: 'uint16' }, { bigEndian: true }],
  ['rare types', { ...xyz('float32'), Time: 'uint64', Ring: 'int16' }, {}],
])('keeps only the real returns of a cloud with %s', (_, types, options) => {
  const { points, times, beams, indices } = readReturns(cloudLayout(cloudOf(types, ROWS, options)));
  expect([points, times, beams, indices].map((values) => [...values])).toEqual([
    [1, 2, 3, 0, 0, 0, -4, 0, 5, 6, 7, 0],
    [10, 50, 60],
    [1, 5, 6],
    [0, 4, 5],
  ]);
});

it('ignores a row_step that the data does not bear out', () => {
  const cloud = cloudOf(xyz('float32'), ROWS, { height: 2 });
  for (const row_step of [0, cloud.data.length])
    expect([...readReturns(cloudLayout({ ...cloud, row_step })).indices]).toEqual([0, 4, 5]);
});

it('reads within the data or refuses, whatever a cloud claims', () => {
  const size = fc.oneof(fc.nat(20), fc.nat(2 ** 32 - 1));
  const field = (name) =>
    fc.record({ name: fc.constant(name), offset: fc.nat(12), datatype: fc.integer({ min: 0, max: 11 }) });
  const fields = fc.tuple(...['x', 'y', 'z', 't', 'ring'].map(field));
  const clouds = fc.record({ width: size, height: size, point_step: size, row_step: size, fields });
  const faults = fc.sample(clouds, { seed: 4, numRuns: 5000 }).map((cloud) => {
    try {
      return readReturns(cloudLayout({ ...cloud, data: new Uint8Array(600).fill(1) })) && 'none';
    } catch (error) {
      return error.name;
    }
  });
  expect(new Set(faults)).toEqual(new Set(['none', 'InputError']));
});

it.each([1.05, 4 / 3, 2, 4, 50])('thins by %d evenly over beams and time, and differently each time', (ratio) => {
  const keep = 32_768;
  const count = Math.round(keep * ratio);
  const picks = pickIndices(new Int32Array(keep), count, 1);
  expect(picks.every((pick, k) => pick < count && pick > (picks[k - 1] ?? -1))).toBe(true);
  for (const groupOf of [(pick) => pick % 16, (pick) => Math.floor((16 * pick) / count)]) {
    const sizes = Array(16).fill(0);
    for (const pick of picks) sizes[groupOf(pick)]++;
    expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.12);
  }
  expect(pickIndices(new Int32Array(keep), count, 2).join()).not.toBe(picks.join());
});

const EPOCH = 1_700_000_000;

/** Three clouds, 0.1 s apart, whose points span 0.099 s. */
const sampled = (type, timeOf, start = EPOCH) =>
  [0, 0.1, 0.2].map((stamp) => {
    const rows = Array.from({ length: 100 }, (_, k) => [1, 1, 1, timeOf(k / 1000, stamp, k)]);
    const layout = cloudLayout(cloudOf({ ...xyz('float32'), t: type }, rows));
    return { stamp: BigInt(start) * 10n ** 9n + BigInt(Math.round(stamp * 1e9)), layout, returns: readReturns(layout) };
  });

it.each([
  ['ns', 'stamp', 0, sampled('uint32', (time) => time * 1e9)],
  ['us', 'stamp', 0, sampled('uint32', (time) => Math.round(time * 1e6))],
  ['ms', 'stamp', 0, sampled('float32', (time) => time * 1e3)],
  ['s', 'stamp', -0.099, sampled('float32', (time) => time - 0.099)],
  ['s', 'absolute', 0, sampled('float64', (time, stamp) => EPOCH + stamp + time)],
  ['ns', 'absolute', 0, sampled('float64', (time, stamp) => (EPOCH + stamp + time) * 1e9)],
  ['s', 'absolute', -0.099, sampled('float64', (time, stamp) => EPOCH + stamp + time - 0.099)],
  ['s', 'absolute', 0, sampled('float64', (time, stamp) => stamp + time, 0)],
  ['s', 'other', 0, sampled('float64', (time, stamp) => 812 + stamp + time)],
])('finds times in %s with the origin %s, leading by %d', (unit, origin, lead, clouds) => {
  const convention = inferTimeConvention(clouds, 0.1);
  expect(convention).toMatchObject({ unit, origin });
  const scan = measuredScan(clouds[2].stamp, clouds[2].returns, convention);
  expect(Number(scan.stamp - clouds[2].stamp) / 1e9).toBeCloseTo(lead, 5);
  expect([scan.points[3], scan.points.at(-1)]).toEqual([expect.closeTo(0, 5), expect.closeTo(0.099, 5)]);
});

it('drops the points whose times are wild, and keeps the sweep where it was', () => {
  const clouds = sampled('float64', (time, stamp, k) => ({ 50: 0, 51: NaN })[k] ?? EPOCH + stamp + time);
  const scan = measuredScan(clouds[0].stamp, clouds[0].returns, inferTimeConvention(clouds, 0.1));
  expect([scan.stamp, scan.beams.length, scan.points.length]).toEqual([clouds[0].stamp, 98, 4 * 98]);
});

it.each([
  [sampled('float32', () => 0), /the same for every point/],
  [sampled('float32', (time, stamp) => 90_000 + stamp + time), /too coarse/],
])('says why a time field is of no use', (clouds, reason) => expect(inferTimeConvention(clouds, 0.1)).toMatch(reason));
