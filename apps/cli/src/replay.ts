import { setFlagsFromString } from 'node:v8';
import { topics, viewsOf } from '@rigcal/protocol';
import { parseResult, RESULT_FILES, type Result, type Views } from '@rigcal/report';
import { lastValueFrom, map, type Observable } from 'rxjs';
import type { Calibrated } from './finish';
import { launchNodes, nodesOnBag, type Launched, type ReplayOptions } from './launch';
import type { OutputOptions } from './options';
import { withProgress } from './progress';
import { claimOutputs, inputsOf } from './spare-inputs';

export interface Replay extends Omit<Launched, 'finished' | 'health' | 'call'> {
  /** Resolves once the whole recording is solved. Bad input rejects it with an InputError. */
  readonly result: Promise<Result>;
  /** What each LiDAR saw at one instant, for the report. */
  readonly views: Promise<Views>;
}

/** The last value of a topic, unless the graph fails. */
export async function outcome<Value>({ finished }: Launched, values: Observable<Value>): Promise<Value> {
  const last = lastValueFrom(values);
  await Promise.allSettled([finished, last]);
  await finished;
  return last;
}

function follow(graph: Launched): Replay {
  const { namespace, events, subscribe, subscribeAll } = graph;
  const result = outcome(graph, subscribe(topics.result).pipe(map(({ data }) => parseResult(data))));
  return { namespace, events, subscribe, subscribeAll, result, views: lastValueFrom(viewsOf(graph)) };
}

/** Replays a recording through all the nodes. It prints and writes nothing. */
export const replay = (options: ReplayOptions): Replay => follow(launchNodes(nodesOnBag('replay', options), options));

interface CalibrateOptions extends ReplayOptions, Partial<OutputOptions> {
  /** Called once the recording is needed no more. */
  onRead?(): void;
}

/** A replay with its progress and notices on stderr. It starts only if the result could be saved in `out`. */
export async function calibrateBag(options: CalibrateOptions): Promise<Calibrated> {
  const nodes = nodesOnBag('replay', options);
  if (options.out !== undefined) await claimOutputs(options.out, RESULT_FILES, inputsOf(nodes));
  // The heap is small beside the scans that pass through, so V8 would collect all of it every few dozen scans.
  setFlagsFromString('--heap-growing-percent=300');
  const { events, result, views } = follow(launchNodes(nodes));
  events.subscribe(({ event }) => event === 'bag_ended' && options.onRead?.());
  return { result: await withProgress(events, result), views: await views };
}
