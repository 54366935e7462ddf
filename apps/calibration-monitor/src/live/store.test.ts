import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from '@jest/globals';
import { scramble } from '@rigcal/geometry';
import { publication, startGraph } from '@rigcal/graph';
import { toScanMessage } from '@rigcal/messages';
import { announce, topics } from '@rigcal/protocol';
import { exampleResult, exampleSensor } from '@rigcal/report/testing';
import { firstValueFrom, interval, lastValueFrom, map, take, takeWhile, zipWith } from 'rxjs';
import { z } from 'zod';
import { calibrationMonitor } from '../monitor';
import { Store } from './store';

const root = mkdtempSync(join(tmpdir(), 'rigcal-store-'));
afterAll(() => rmSync(root, { recursive: true }));

it('never lets a result that places nothing replace the saved one', async () => {
  const out = join(root, 'kept');
  const store = new Store({ out });
  await store.keep(exampleResult(), new Map());
  await store.keep(exampleResult({ sensors: [exampleSensor({ verdict: 'inconclusive' })] }), new Map());
  expect((await new Store({ out }).open()).verdict).toBe('pass');
});

it('says so when the saved result is damaged, and keeps a copy of it', async () => {
  const out = mkdtempSync(join(root, 'damaged-'));
  writeFileSync(join(out, 'result.json'), '{"version');
  const store = new Store({ out });
  expect([await store.open(), store.fault]).toEqual([
    undefined,
    expect.stringMatching(/starting afresh: .*result.json/),
  ]);
  await store.keep(exampleResult(), new Map());
  expect(readdirSync(out).sort()).toEqual(['result.json', 'result.previous.json']);
  expect(readFileSync(join(out, 'result.previous.json'), 'utf8')).toBe('{"version');
});

it('keeps a saved report in step with the result beside it', async () => {
  const out = join(root, 'pair');
  const store = new Store({ out });
  await store.save(exampleResult({ reference: 'earlier_lidar' }), new Map());
  await store.keep(exampleResult({ reference: 'later_lidar' }), new Map());
  for (const name of ['result.json', 'report.html'])
    expect(readFileSync(join(out, name), 'utf8')).toContain('later_lidar');
});

it('changes no file when one cannot be written, and says so', async () => {
  const out = join(root, 'blocked');
  await new Store({ out }).keep(exampleResult(), new Map());
  mkdirSync(join(out, 'report.html'));
  const store = new Store({ out });
  expect(await store.save(exampleResult({ reference: 'later_lidar' }), new Map())).toBeUndefined();
  expect(store.fault).toMatch(/not saved: .*report.html: cannot be written/);
  expect(readdirSync(out).sort()).toEqual(['report.html', 'result.json']);
  expect(JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')).reference_frame).toBe('top');
});

it('starts from all that release 0.1.0 saved in a live run', async () => {
  const out = join(root, 'released');
  cpSync(fileURLToPath(new URL('../testing/saved-by-0.1.0', import.meta.url)), out, { recursive: true });
  const saved = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'));
  const monitor = { definition: calibrationMonitor, name: 'monitor', namespace: '/', remaps: [] };
  const stop = new AbortController();
  const graph = startGraph([{ ...monitor, parameters: { live: true, out } }], { signal: stop.signal });
  const { data } = await firstValueFrom(graph.observe('/').subscribe(topics.result));
  stop.abort();
  await Promise.allSettled([graph.finished]);
  expect(JSON.parse(data)).toEqual(saved);
});

it('draws the views in a report that is there, though they come after the estimates', async () => {
  const out = join(root, 'views');
  await new Store({ out }).save(exampleResult(), new Map());
  const reportSize = () => statSync(join(out, 'report.html')).size;
  const bare = reportSize();
  const sensor = exampleSensor({ frame: 'rear' });
  const points = new Float32Array(4 * 20_000).map((_, index) => 10 * scramble(index));
  const sensors = ['top', 'rear'].map((name) => ({ name, kind: 'lidar', topic: name }));
  const news = [
    publication(topics.rig, announce({ event: 'rig', reference: 'top', sensors }).message),
    publication(topics.estimate.of('rear'), { data: JSON.stringify(sensor) }),
    publication(topics.view.of('top'), toScanMessage({ stamp: 0n, points, beams: new Uint16Array(20_000) }, 'top')),
  ];
  const others = {
    executable: 'others',
    parameters: z.object({}),
    run: () =>
      interval(20).pipe(
        zipWith(news),
        map(([, each]) => each),
      ),
  };
  const place = (definition, parameters) => ({
    definition,
    name: definition.executable,
    namespace: '/',
    remaps: [],
    parameters,
  });
  const stop = new AbortController();
  const graph = startGraph([place(others, {}), place(calibrationMonitor, { live: true, out })], {
    signal: stop.signal,
  });
  const isDrawn = () => reportSize() > bare + 50_000;
  await lastValueFrom(
    interval(50).pipe(
      take(400),
      takeWhile(() => !isDrawn(), true),
    ),
  );
  stop.abort();
  await Promise.allSettled([graph.finished]);
  expect(isDrawn()).toBe(true);
});
