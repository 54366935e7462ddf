import { randomUUID } from 'node:crypto';
import { InputError } from '@rigcal/messages';
import {
  asyncScheduler,
  delay,
  EMPTY,
  endWith,
  from,
  retry,
  startWith,
  Subject,
  switchMap,
  takeWhile,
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
import type { NodeDefinition, Publication, Reply, TopicReader } from './node';
import { Pace } from './pace';
import { SharedResources } from './shared-resources';
import type { Host, Transport } from './transport';

export interface NodeInstance extends Placement {
  readonly definition: NodeDefinition;
  /** As the definition's schema returned them. */
  readonly parameters: Record<string, unknown>;
  readonly simTime?: boolean;
  /** Seconds from a failure to its next start. Without it, a failure ends the graph. */
  readonly respawnDelay?: number;
  /** The launch and parameter files that were read to start it. */
  readonly configuredBy?: readonly string[];
}

export interface GraphOptions {
  /** What a node publishes when it has failed and is about to be started again. */
  readonly onRespawn?: (node: NodeInstance, error: unknown) => Publication;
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
  /** All that these nodes publish, under absolute names, and nothing from other processes. */
  readonly published: Observable<Publication>;
  /** Calls a service by its absolute name. */
  call(service: string): Promise<Reply>;
}

export class StallError extends Error {
  override readonly name = 'StallError';
}

// The scheduler's timer revives the loop, so that Node reports again when it next runs dry.
const eventLoopIdle = defer(() => fromEvent(process, 'beforeExit')).pipe(observeOn(asyncScheduler));

export const wallClock = (): bigint => BigInt(Date.now()) * 1_000_000n;

function topicReader(transport: Transport, placement: Placement, reader?: string): TopicReader {
  const { resolve, localise } = topicNames(placement);
  return {
    subscribe: (topic) => transport.subscribe({ ...topic, name: resolve(topic.name) }, reader),
    subscribeAll: (type, accepts) =>
      transport
        .subscribeAll(
          type,
          (topic) => {
            const name = localise(topic);
            return name !== undefined && accepts(name);
          },
          reader,
        )
        .pipe(map(({ topic, message }) => ({ topic: localise(topic) ?? topic, message }))),
  };
}

/** Starts the nodes. What subscribes through `observe` in the same tick misses no message. */
export function startGraph(nodes: readonly NodeInstance[], options: GraphOptions = {}): Graph {
  const transport: Transport = options.transport ?? new InProcessTransport();
  const { signal, idle = eventLoopIdle } = options;
  const pace = new Pace();
  const resources = new SharedResources();
  const published = new Subject<Publication>();
  const running = new Set(nodes);

  function runOnce(node: NodeInstance, parameters: NodeInstance['parameters'], host?: Host): Observable<Publication> {
    const { name, namespace, definition } = node;
    return definition.run({
      ...{ name, namespace, executable: definition.executable, run: randomUUID(), parameters },
      ...topicReader(transport, node, fullName(node)),
      now: host?.now ?? wallClock,
      serve: (service) => transport.serve(topicNames(node).resolve(service), fullName(node)),
      sequentially: (work) => pace.sequentially(work),
      ready: () => transport.ready().then(() => pace.ready()),
      shared: (key, create) => resources.get(node, key, create),
    });
  }

  function send(node: NodeInstance, resolve: (name: string) => string, { topic, message }: Publication): void {
    const publication = { topic: { ...topic, name: resolve(topic.name) }, message };
    queueMicrotask(() => published.next(publication));
    transport.publish(fullName(node), publication);
  }

  function runNode(node: NodeInstance): Observable<unknown> {
    const { resolve } = topicNames(node);
    const host = transport.host?.(node);
    function recover(error: unknown): Observable<unknown> {
      const { respawnDelay } = node;
      // Bad input would be as bad the next time.
      if (respawnDelay === undefined || error instanceof InputError) throw error;
      if (options.onRespawn) send(node, resolve, options.onRespawn(node, error));
      return from(resources.abandon(node)).pipe(delay(1000 * respawnDelay));
    }
    // A node whose parameters are set starts again with them.
    return (host?.changes ?? EMPTY).pipe(
      startWith(node.parameters),
      switchMap((parameters) =>
        defer(() => runOnce(node, parameters, host)).pipe(retry({ delay: recover }), endWith(undefined)),
      ),
      takeWhile((output) => output !== undefined),
      tap({ next: (output) => send(node, resolve, output), complete: () => running.delete(node) }),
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
    published: published.pipe(takeUntil(ended)),
    call: (service) => transport.call(service),
    observe(namespace) {
      const reader = topicReader(transport, { name: 'observer', namespace, remaps: [] });
      return {
        subscribe: (topic) => reader.subscribe(topic).pipe(takeUntil(ended)),
        subscribeAll: (type, accepts) => reader.subscribeAll(type, accepts).pipe(takeUntil(ended)),
      };
    },
  };
}
