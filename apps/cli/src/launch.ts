import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadLaunchFile, RosTransport, startGraph, within } from '@rigcal/graph';
import type { Graph, GraphOptions, NodeInstance, Publication, Reply, TopicReader, Transport } from '@rigcal/graph';
import { causeOf, keepBytes } from '@rigcal/messages';
import { PACKAGE_DIRECTORY } from '@rigcal/report';
import { healthOf, notice, parseEvent, topics, type Heard, type RigEvent } from '@rigcal/protocol';
import { map, merge, mergeAll, tap, type Observable } from 'rxjs';
import { NODES } from './nodes';
import type { BagOptions, CalibrationOptions } from './options';
import { spareInputsOfNodes } from './spare-inputs';

const LAUNCH_DIRECTORY = join(PACKAGE_DIRECTORY, 'launch');

/** Running nodes. Topic names are relative to their namespace. What subscribes before an `await` misses nothing. */
export interface Launched extends TopicReader {
  /** The namespace of the first node: /rigcal in the shipped launch files. */
  readonly namespace: string;
  readonly events: Observable<RigEvent>;
  /** What live nodes report on /diagnostics: rates, drops, coaching and alarms. */
  readonly health: Observable<Heard>;
  /** Calls one of a live monitor's services. */
  call(service: 'solve' | 'save' | 'reset'): Promise<Reply>;
  /** Resolves when every node has completed; rejects when one fails. Either way all Observables complete. */
  readonly finished: Promise<void>;
}

export type RunOptions = Pick<GraphOptions, 'signal' | 'transport'>;

/** `file` is a path, or the name of a shipped launch file. */
export const loadNodes = (file: string, args: Readonly<Record<string, string>>): NodeInstance[] =>
  loadLaunchFile([file, join(LAUNCH_DIRECTORY, file)].find(existsSync) ?? file, {
    arguments: args,
    definitions: NODES,
    packageDirectory: PACKAGE_DIRECTORY,
  });

/** Joins the ROS 2 graph, with buffers that hold full-size clouds unless Cyclone DDS is configured already. */
export function openRos(rosArguments?: readonly string[]): Promise<Transport & Disposable> {
  process.env.CYCLONEDDS_URI ??= join(PACKAGE_DIRECTORY, 'config', 'cyclonedds.xml');
  return RosTransport.open(rosArguments);
}

export const onRespawn = ({ name, respawnDelay }: NodeInstance, error: unknown): Publication =>
  notice('warning', `${name} failed, and starts again in ${respawnDelay} s: ${causeOf(error)}`);

export function startNodes(nodes: readonly NodeInstance[], { signal, transport }: RunOptions): Graph {
  spareInputsOfNodes(nodes);
  return startGraph(nodes, { signal, transport, onRespawn });
}

export function launchNodes(nodes: readonly NodeInstance[], options: RunOptions = {}): Launched {
  const { finished, observe, call } = startNodes(nodes, options);
  const namespaces = [...new Set(nodes.map((node) => node.namespace))];
  const [namespace] = namespaces;
  const reader = observe(namespace);
  return {
    // A user's program may keep a cloud for longer than the player lends it.
    subscribe: (topic) => reader.subscribe(topic).pipe(tap((message) => keepBytes(message))),
    subscribeAll: (type, accepts) => reader.subscribeAll(type, accepts).pipe(tap(({ message }) => keepBytes(message))),
    namespace,
    events: merge(...namespaces.map((name) => observe(name).subscribe(topics.events))).pipe(map(parseEvent)),
    health: healthOf(reader).pipe(mergeAll()),
    call: (service) => call(within(namespace, service)),
    finished,
  };
}

/** Runs a ROS 2 YAML launch file in this process. A live one needs `transport: await openRos()` to hear the drivers. */
export const launch = (file: string, args: Readonly<Record<string, string>>, options?: RunOptions): Launched =>
  launchNodes(loadNodes(file, args), options);

export interface ReplayOptions extends BagOptions, CalibrationOptions, RunOptions {
  readonly bag: string;
  /** With false, axes that the guess calls fixed are measured too. */
  readonly obeyFixed?: boolean;
}

/** The nodes of a shipped launch file, with the options as its arguments. */
export function nodesOnBag(name: 'replay' | 'odometry', options: ReplayOptions): NodeInstance[] {
  const { bag, params, start, duration, include, exclude, reference, guess, backend } = options;
  const values = {
    ...{ bag, params, start, duration, include, exclude, reference, guess, backend },
    obey_fixed: options.obeyFixed,
    reference_only: name === 'odometry' || undefined,
    max_translation_std: options.maxTranslationStd,
    max_rotation_std: options.maxRotationStd,
    max_time_std: options.maxTimeStd,
  };
  // JSON is YAML too, which is how a launch file reads numbers and lists.
  const args = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]);
  return loadNodes(join(LAUNCH_DIRECTORY, `${name}.launch.yaml`), Object.fromEntries(args));
}
