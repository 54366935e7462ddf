import { join } from 'node:path';
import { loadLaunchFile, startGraph, type GraphOptions, type TopicReader } from '@rigcal/graph';
import { PACKAGE_DIRECTORY } from '@rigcal/report';
import { parseEvent, topics, type RigEvent } from '@rigcal/protocol';
import { map, merge, type Observable } from 'rxjs';
import { NODES } from './nodes';
import type { BagOptions, CalibrationOptions } from './options';

export const LAUNCH_DIRECTORY = join(PACKAGE_DIRECTORY, 'launch');

/** Running nodes. Topic names are relative to their namespace. What subscribes before an `await` misses nothing. */
export interface Launched extends TopicReader {
  /** The namespace of the first node: /rigcal in the shipped launch files. */
  readonly namespace: string;
  readonly events: Observable<RigEvent>;
  /** Resolves when every node has completed; rejects when one fails. Either way all Observables complete. */
  readonly finished: Promise<void>;
}

export type RunOptions = Pick<GraphOptions, 'signal' | 'transport'>;

/** Runs a ROS 2 YAML launch file in this process. */
export function launch(file: string, args: Readonly<Record<string, string>>, options: RunOptions = {}): Launched {
  const nodes = loadLaunchFile(file, { arguments: args, definitions: NODES, packageDirectory: PACKAGE_DIRECTORY });
  const { finished, observe } = startGraph(nodes, options);
  const namespaces = [...new Set(nodes.map((node) => node.namespace))];
  const events = merge(...namespaces.map((name) => observe(name).subscribe(topics.events))).pipe(map(parseEvent));
  return { ...observe(namespaces[0]), namespace: namespaces[0], events, finished };
}

export interface ReplayOptions extends BagOptions, CalibrationOptions, RunOptions {
  readonly bag: string;
  /** With false, axes that the guess calls fixed are measured too. */
  readonly obeyFixed?: boolean;
}

/** Runs a shipped launch file with the options as its arguments. */
export function launchOnBag(name: 'replay' | 'odometry', options: ReplayOptions): Launched {
  const { bag, params, start, duration, include, exclude, reference, guess, backend } = options;
  const values = {
    ...{ bag, params, start, duration, include, exclude, reference, guess, backend },
    obey_fixed: options.obeyFixed,
    max_translation_std: options.maxTranslationStd,
    max_rotation_std: options.maxRotationStd,
    max_time_std: options.maxTimeStd,
  };
  // JSON is YAML too, which is how a launch file reads numbers and lists.
  const args = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]);
  return launch(join(LAUNCH_DIRECTORY, `${name}.launch.yaml`), Object.fromEntries(args), options);
}
