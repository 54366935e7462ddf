import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { InputError } from '@rigcal/messages';
import { prepareOutput, writeResult } from './outputs';
import { readResult, serializeResult } from './result-file';
import { resultJsonSchema } from './result-schema';
import { exampleResult, exampleSensor } from './testing/example';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'rigcal-result-'))));
afterEach(() => rmSync(folder, { recursive: true }));

it('publishes the current JSON Schema (npm run schema renews it)', () => {
  const published = readFileSync(new URL('../result.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(published)).toEqual(JSON.parse(JSON.stringify(resultJsonSchema())));
});

it('assembles the same bytes from parts in any order', () => {
  const parts = {
    sensors: [exampleSensor({ frame: 'b', verdict: 'inconclusive' }), exampleSensor({ frame: 'a' })],
    work: [
      { node: 'y', backend: 'gpu', adapter: 'one', kernel_hashes: { k: '1' }, settings: {}, counters: { n: 1, m: 2 } },
      { node: 'x', backend: 'cpu', adapter: 'two', kernel_hashes: { j: '2' }, settings: { a: 1 }, counters: {} },
    ],
    notices: ['late', 'early', 'late'].map((text) => ({ level: 'info', text })),
  };
  const reversed = Object.fromEntries(Object.entries(parts).map(([key, list]) => [key, list.toReversed()]));
  const result = exampleResult(parts);
  expect(serializeResult(exampleResult(reversed))).toBe(serializeResult(result));
  expect(result).toMatchObject({
    verdict: 'partial',
    sensors: [{ frame: 'a' }, { frame: 'b' }],
    provenance: { backend: 'mixed', kernel_hashes: { j: '2', k: '1' }, notices: [{ text: 'early' }, { text: 'late' }] },
  });
});

it('refuses to assemble an estimate that is not a number', () => {
  expect(() => exampleResult({ sensors: [exampleSensor({ time_offset: NaN })] })).toThrow(/time_offset/);
});

it('reads back what it wrote into a new folder, and leaves nothing else there', async () => {
  const out = join(folder, 'new', 'out');
  await prepareOutput(out);
  const [path] = await writeResult(out, exampleResult());
  expect(await readResult(path)).toEqual(exampleResult());
  expect(readdirSync(out)).toEqual(['report.html', 'result.json']);
});

it('reads a result saved again with a byte-order mark and CRLF', async () => {
  writeFileSync(join(folder, 'a.json'), `\ufeff${serializeResult(exampleResult())}`.replaceAll('\n', '\r\n'));
  expect(await readResult(join(folder, 'a.json'))).toEqual(exampleResult());
});

it.each([
  ['cut short', (text) => text.slice(0, 100), /a.json: .*JSON/],
  ['of a later version', (text) => text.replace('"version": 1', '"version": 2'), /version: .*expected 1/],
  ['with a field missing', (text) => text.replace('"time_offset"', '"offset"'), /sensors\[0\].time_offset/],
])('names the fault in a result %s', async (_, damage, message) => {
  writeFileSync(join(folder, 'a.json'), damage(serializeResult(exampleResult())));
  await expect(readResult(join(folder, 'a.json'))).rejects.toThrow(message);
});

it('finds out beforehand that a folder cannot be made', async () => {
  writeFileSync(join(folder, 'file'), '');
  await expect(prepareOutput(join(folder, 'file', 'out'))).rejects.toThrow(InputError);
  await expect(prepareOutput(join(folder, 'file'))).rejects.toThrow(/file: cannot be written/);
});

it('leaves no partial file when the result cannot be put in place', async () => {
  mkdirSync(join(folder, 'result.json'));
  await expect(writeResult(folder, exampleResult())).rejects.toThrow(/result.json: cannot be written/);
  expect(readdirSync(folder)).toEqual(['result.json']);
});
