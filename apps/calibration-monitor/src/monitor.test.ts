import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { IDENTITY } from '@rigcal/geometry';
import { publication, startGraph } from '@rigcal/graph';
import { announce, topics } from '@rigcal/protocol';
import fc from 'fast-check';
import { firstValueFrom, from, interval, toArray } from 'rxjs';
import { z } from 'zod';
import { calibrationMonitor } from './monitor';

const estimate = (frame, verdict) =>
  publication(topics.estimate.of(frame), {
    data: JSON.stringify({
      frame,
      kind: 'lidar',
      verdict,
      reasons: [],
      T_reference_sensor: IDENTITY,
      time_offset: 0,
      axes: Object.fromEntries(AXES.map((axis) => [axis, { status: 'estimated', std: 0.001 }])),
      covariance: Array(49).fill(0),
      unobservable_directions: [],
      evidence: null,
    }),
  });
const notice = (text) => announce({ event: 'notice', level: 'warning', text });
const workDone = (node) =>
  announce({ event: 'work_done', node, backend: 'cpu', adapter: 'a', kernel_hashes: {}, counters: {}, settings: {} });
const ingested = (...names) =>
  announce({
    event: 'ingestion_ended',
    reference: names[0],
    sensors: names.map((name) => ({ name, kind: 'lidar', topic: `/${name}` })),
    counts: {},
  });

/** One list for each publisher and topic: the order within it is all that a transport keeps. */
const STREAMS = [
  [notice('cut short'), announce({ event: 'bag_ended', counts: { '/top': 3 }, inputs: [] })],
  [notice('in g'), ingested('top', 'rear/lidar', 'front')],
  [workDone('gpu_odometry')],
  [workDone('spline_calibration')],
  [notice('little overlap'), workDone('map_registration')],
  [estimate('rear/lidar', 'pass')],
  [estimate('front', 'partial')],
];

async function monitor(publications, parameters = {}, idle = undefined) {
  const others = { executable: 'others', parameters: z.object({}), run: () => from(publications) };
  const place = (definition) => ({ definition, name: definition.executable, namespace: '/', remaps: [], parameters });
  const graph = startGraph([others, calibrationMonitor].map(place), { idle });
  const results = firstValueFrom(graph.observe('/').subscribe(topics.result).pipe(toArray()));
  await graph.finished;
  return (await results).map(({ data }) => data);
}

it('joins estimates, notices and accounts of work into one result', async () => {
  const results = await monitor(STREAMS.flat());
  expect(results.map((text) => JSON.parse(text))).toMatchObject([
    {
      verdict: 'partial',
      reference_frame: 'top',
      sensors: [{ frame: 'front' }, { frame: 'rear/lidar' }],
      provenance: { backend: 'cpu', counters: { bag_player: { '/top': 3 } }, notices: [{}, {}, {}] },
    },
  ]);
});

it('gives the same bytes however the streams interleave', async () => {
  const expected = await monitor(STREAMS.flat());
  const turns = STREAMS.flatMap((stream, index) => stream.map(() => index));
  const property = fc.asyncProperty(fc.shuffledSubarray(turns, { minLength: turns.length }), async (order) => {
    const streams = STREAMS.map((stream) => [...stream]);
    expect(await monitor(order.map((index) => streams[index].shift()))).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});

it('publishes no result that lacks a sensor', async () => {
  await expect(monitor(STREAMS.slice(0, -1).flat(), {}, interval(1))).rejects.toThrow(/stalled.*calibration_monitor/);
});

it('saves the bytes that it publishes', async () => {
  const out = mkdtempSync(join(tmpdir(), 'rigcal-monitor-'));
  const [published] = await monitor(STREAMS.flat(), { out });
  expect(readFileSync(join(out, 'result.json'), 'utf8')).toBe(published);
  rmSync(out, { recursive: true });
});

it('refuses a rig of one sensor as soon as that is known', async () => {
  const played = [{ name: '/top', type: topics.points.type }, topics.tfStatic];
  await expect(monitor([announce({ event: 'bag_opened', path: 'a', topics: played })])).rejects.toThrow('/top is the');
  await expect(monitor([ingested('top')])).rejects.toThrow('/top is the only sensor');
});
