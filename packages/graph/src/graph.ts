import {
  asyncScheduler,
  defer,
  filter,
  fromEvent,
  ignoreElements,
  lastValueFrom,
  map,
  merge,
  NEVER,
  observeOn,
  takeUntil,
  tap,
  type Observable,
} from 'rxjs';
import { InProcessTransport } from './in-process';
import { fullName, topicNames, type Placement } from './names';
import type { NodeContext, NodeDefinition, TopicReader } from './node';
import { Pace } from './pace';
import { SharedResources } from './shared-resources';
import type { Transport } from './transport';

export interface NodeInstance extends Placement {
  readonly definition: NodeDefinition;
  /** As the definition's schema returned them. */
  readonly parameters: Record<string, unknown>;
}

export interface GraphOptions {
  readonly transport?: Transport;
  /** Ends the graph early; `finished` rejects with its reason. */
  readonly signal?: AbortSignal;
  /** Emits when nothing is left that could wake a node. By default, when Node's event loop runs dry. */
  readonly idle?: Observable<unknown>;
}

export interface Graph {
  /** Settles once every node has completed or one has failed, and shared resources are disposed. */
  readonly finished: Promise<void>;
  /** Topics as a node in this namespace sees them. They complete when the graph ends, however it ends. */
  observe(namespace: string): TopicReader;
}

export class StallError extends Error {
  override readonly name = 'StallError';
}

// The scheduler's timer revives the loop, so that Node reports again when it next runs dry.
const eventLoopIdle = defer(() => fromEvent(process, 'beforeExit')).pipe(observeOn(asyncScheduler));

function topicReader(transport: Transport, placement: Placement): TopicReader {
  const { resolve, localise } = topicNames(placement);
  return {
    subscribe: (topic) => transport.subscribe({ ...topic, name: resolve(topic.name) }),
    subscribeAll: (type, accepts) =>
      transport
        .subscribeAll(type, (topic) => {
          const name = localise(topic);
          return name !== undefined && accepts(name);
        })
        .pipe(map(({ topic, message }) => ({ topic: localise(topic) ?? topic, message }))),
  };
}

/** Starts the nodes. What subscribes through `observe` in the same tick misses no message. */
export function startGraph(nodes: readonly NodeInstance[], options: GraphOptions = {}): Graph {
  const { transport = new InProcessTransport(), signal, idle = eventLoopIdle } = options;
  const pace = new Pace();
  const resources = new SharedResources();
  const running = new Set(nodes);

  function runNode(node: NodeInstance): Observable<unknown> {
    const { resolve } = topicNames(node);
    const publisher = fullName(node);
    const context: NodeContext<Record<string, unknown>> = {
      name: node.name,
      parameters: node.parameters,
      ...topicReader(transport, node),
      sequentially: (work) => pace.sequentially(work),
      ready: () => transport.ready().then(() => pace.ready()),
      shared: (key, create) => resources.get(key, create),
    };
    return defer(() => node.definition.run(context)).pipe(
      tap({
        next: ({ topic, message }) =>
          transport.publish(publisher, { topic: { ...topic, name: resolve(topic.name) }, message }),
        complete: () => running.delete(node),
      }),
    );
  }

  const stalled = idle.pipe(
    // A full lane may be waiting for a message that its source has yet to send.
    filter(() => !pace.release()),
    map(() => {
      const names = [...running].map(fullName).join(', ');
      throw new StallError(`stalled: waiting for messages that no node will send: ${names}`);
    }),
  );
  const aborted = signal ? fromEvent(signal, 'abort').pipe(tap(() => signal.throwIfAborted())) : NEVER;

  async function run(): Promise<void> {
    try {
      signal?.throwIfAborted();
      const pipelines = merge(...nodes.map(runNode)).pipe(ignoreElements(), takeUntil(merge(stalled, aborted)));
      await lastValueFrom(pipelines, { defaultValue: undefined });
    } finally {
      await transport.flush();
      await resources.dispose();
    }
  }

  const finished = run();
  const ended = defer(() => Promise.allSettled([finished]));
  return {
    finished,
    observe(namespace) {
      const reader = topicReader(transport, { name: 'observer', namespace, remaps: [] });
      return {
        subscribe: (topic) => reader.subscribe(topic).pipe(takeUntil(ended)),
        subscribeAll: (type, accepts) => reader.subscribeAll(type, accepts).pipe(takeUntil(ended)),
      };
    },
  };
}
