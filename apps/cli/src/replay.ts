import { topics, viewsOf } from '@rigcal/protocol';
import { parseResult, type Result, type Views } from '@rigcal/report';
import { lastValueFrom, map, type Observable } from 'rxjs';
import type { Calibrated } from './finish';
import { launchOnBag, type Launched, type ReplayOptions } from './launch';
import { withProgress } from './progress';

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

/** Replays a recording through all the nodes. It prints and writes nothing. */
export function replay(options: ReplayOptions): Replay {
  const graph = launchOnBag('replay', options);
  const { namespace, events, subscribe, subscribeAll } = graph;
  const result = outcome(graph, subscribe(topics.result).pipe(map(({ data }) => parseResult(data))));
  return { namespace, events, subscribe, subscribeAll, result, views: lastValueFrom(viewsOf(graph)) };
}

/** A replay with its progress and notices on stderr. */
export async function calibrateBag(options: ReplayOptions): Promise<Calibrated> {
  const { events, result, views } = replay(options);
  return { result: await withProgress(events, result), views: await views };
}
