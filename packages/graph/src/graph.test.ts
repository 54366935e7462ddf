import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { InputError } from '@rigcal/messages';
import { defer, EMPTY, firstValueFrom, from, ignoreElements, interval, map, mergeAll, NEVER, of } from 'rxjs';
import { take, toArray } from 'rxjs';
import { z } from 'zod';
import { StallError, startGraph } from './graph';
import { publication } from './node';
import { LANE_DEPTH } from './pace';
import { MOST_WAITING, sheddingLoad } from './shed';
import { numbers, record, upTo } from './testing/transport-contract';

const node = (name, run, remaps = []) => ({
  name,
  namespace: '/rig',
  remaps,
  parameters: {},
  definition: { executable: name, parameters: z.object({}), run },
});
const say = (topic, data) => publication(numbers(topic), { data });
const heard = (graph, topic) =>
  record(
    graph
      .observe('/rig')
      .subscribe(numbers(topic))
      .pipe(map(({ data }) => data)),
  );

function source(count, state = { sent: 0, closed: false }) {
  async function* play(context) {
    try {
      for (const data of upTo(count)) {
        await context.ready();
        state.sent++;
        yield say('in', data);
      }
    } finally {
      state.closed = true;
    }
  }
  return node('source', (context) => from(play(context)));
}

const worker = (count, work) =>
  node('worker', (context) => context.subscribe(numbers('in')).pipe(take(count), context.sequentially(work)));

it('replays without loss at the pace of the slowest node, a few messages ahead of it', async () => {
  const state = { sent: 0, closed: false };
  const leads = [];
  const slow = worker(200, async ({ data }) => {
    await nextTurn();
    leads.push(state.sent - data);
    return [say('out', data)];
  });
  const graph = startGraph([source(200, state), slow]);
  const received = heard(graph, 'out');
  await graph.finished;
  expect(received).toEqual(upTo(200));
  expect(Math.max(...leads)).toBeLessThanOrEqual(LANE_DEPTH + 1);
  expect(Math.min(...leads.slice(0, 190))).toBeGreaterThan(1);
});

it('publishes what an async generator yields before its work is over', async () => {
  const log = [];
  const reporter = worker(1, async function* () {
    yield say('out', 0.5);
    await nextTurn();
    log.push('finished');
  });
  const graph = startGraph([source(1), reporter]);
  graph
    .observe('/rig')
    .subscribe(numbers('out'))
    .subscribe(() => log.push('heard'));
  await graph.finished;
  expect(log).toEqual(['heard', 'finished']);
});

it('is not held back by messages that a node only keeps', async () => {
  const hoarder = node('hoarder', (context) =>
    context.subscribe(numbers('in')).pipe(
      take(100),
      toArray(),
      mergeAll(),
      context.sequentially(async ({ data }) => [say('out', data)]),
    ),
  );
  const graph = startGraph([source(100), hoarder], { idle: NEVER });
  const received = heard(graph, 'out');
  await graph.finished;
  expect(received).toEqual(upTo(100));
});

it('lets the source go on when work waits for a message that is yet to be sent', async () => {
  const waiter = node('waiter', (context) => {
    const late = firstValueFrom(context.subscribe(numbers('in')).pipe(take(20), toArray()));
    const work = async ({ data }) => (await late, [say('out', data)]);
    return context.subscribe(numbers('in')).pipe(take(30), context.sequentially(work));
  });
  const graph = startGraph([source(30), waiter], { idle: interval(1) });
  const received = heard(graph, 'out');
  await graph.finished;
  expect(received).toEqual(upTo(30));
});

it('loses nothing that a node publishes before a later one has started', async () => {
  const echo = worker(1, async ({ data }) => [say('out', data)]);
  const graph = startGraph([node('eager', () => of(say('in', 7))), echo]);
  const received = heard(graph, 'out');
  await graph.finished;
  expect(received).toEqual([7]);
});

it('names the nodes that wait when nothing can wake them', async () => {
  const { finished } = startGraph([source(3), worker(4, async () => [])], { idle: interval(1) });
  await expect(finished).rejects.toThrow(StallError);
  await expect(finished).rejects.toThrow(/: \/rig\/worker$/);
});

function sharers(log) {
  const create = async () => (log.push('created'), { [Symbol.dispose]: () => log.push('disposed') });
  const run = (context) => defer(() => context.shared('device', create)).pipe(ignoreElements());
  return [node('first', run), node('second', run)];
}

it('creates a shared resource once and disposes it at the end', async () => {
  const log = [];
  await startGraph(sharers(log)).finished;
  expect(log).toEqual(['created', 'disposed']);
});

it("ends with a node's error, closing the source, the resources and the observers", async () => {
  const [log, state] = [[], { sent: 0, closed: false }];
  const faulty = worker(1000, async ({ data }) => {
    await nextTurn();
    if (data === 10) throw new Error('device lost');
    return [];
  });
  const graph = startGraph([source(1000, state), faulty, ...sharers(log)]);
  const observed = firstValueFrom(graph.observe('/rig').subscribe(numbers('in')).pipe(toArray()));
  await expect(graph.finished).rejects.toThrow('device lost');
  await nextTurn();
  expect((await observed).length).toBeLessThan(20);
  expect(log).toEqual(['created', 'disposed']);
  expect(state.closed).toBe(true);
});

it('rejects, and does not throw, when a node cannot start', async () => {
  const broken = node('broken', () => {
    throw new Error('no such file');
  });
  await expect(startGraph([node('fine', () => EMPTY), broken]).finished).rejects.toThrow('no such file');
});

it('ends when it is aborted', async () => {
  const controller = new AbortController();
  const { finished } = startGraph([node('endless', () => NEVER)], { signal: controller.signal });
  controller.abort(new Error('enough'));
  await expect(finished).rejects.toThrow('enough');
});

it('shows a node topics by the names it would use itself, after remapping', async () => {
  const seen = [];
  const talker = node('talker', () => of(say('a', 1), say('/b', 2), say('c', 3), say('~/d', 4), say('e', 5)), [
    { from: 'e', to: '/elsewhere' },
  ]);
  const listen = (context) =>
    context
      .subscribeAll('std_msgs/msg/Float64', () => true)
      .pipe(
        take(4),
        map(({ topic, message }) => seen.push([topic, message.data])),
        ignoreElements(),
      );
  await startGraph([talker, node('listener', listen, [{ from: 'c', to: '/elsewhere' }])]).finished;
  expect(Object.fromEntries(seen)).toEqual({ a: 1, '/b': 2, 'talker/d': 4, c: 5 });
});

it('starts a failed node again with a fresh resource, while another keeps the one it has', async () => {
  const resources = [];
  const create = async () => {
    const resource = { isDisposed: false, [Symbol.dispose]: () => (resource.isDisposed = true) };
    return (resources.push(resource), resource);
  };
  async function* flaky(context) {
    const resource = await context.shared('device', create);
    if (resource === resources[0]) throw new Error('lost');
    yield say('runs', resources.length);
  }
  async function* steady(context) {
    const resource = await context.shared('device', create);
    await firstValueFrom(context.subscribe(numbers('runs')));
    yield say('kept', Number((await context.shared('device', create)) === resource && !resource.isDisposed));
  }
  const nodes = [
    { ...node('flaky', (context) => from(flaky(context))), respawnDelay: 0 },
    node('steady', (context) => from(steady(context))),
  ];
  const graph = startGraph(nodes, { onRespawn: () => say('failures', 1) });
  const seen = ['failures', 'runs', 'kept'].map((topic) => heard(graph, topic));
  await graph.finished;
  expect(seen).toEqual([[1], [2], [1]]);
  expect(resources.map(({ isDisposed }) => isDisposed)).toEqual([true, true]);
});

it('does not start a node again whose input is bad', async () => {
  const refuse = () => {
    throw new InputError('bad');
  };
  await expect(startGraph([{ ...node('picky', refuse), respawnDelay: 0 }]).finished).rejects.toThrow('bad');
});

it('sheds the oldest of a queue that is too long, and counts them', async () => {
  const dropped = [];
  const shedding = {
    queueOf: (value) => (value % 100 === 0 ? undefined : 'scans'),
    onDrop: (queue) => dropped.push(queue),
  };
  const run = (context) => from(upTo(200)).pipe(sheddingLoad(context, shedding, async (value) => [say('done', value)]));
  const graph = startGraph([node('slow', run)]);
  const done = heard(graph, 'done');
  await graph.finished;
  expect(done).toEqual([0, 100, ...upTo(200).slice(-MOST_WAITING)]);
  expect(dropped).toHaveLength(200 - done.length);
});
