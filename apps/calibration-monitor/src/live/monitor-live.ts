import { publication, type NodeContext, type Publication, type Reply } from '@rigcal/graph';
import { fromNanoseconds, toPoseMessage } from '@rigcal/messages';
import {
  announce,
  estimatesOf,
  eventsOf,
  healthOf,
  heartbeat,
  liveRig,
  notice,
  topics,
  viewsOf,
} from '@rigcal/protocol';
import type { EventOf, Health } from '@rigcal/protocol';
import { isTrusted, serializeResult, type Result, type Views } from '@rigcal/report';
import {
  combineLatest,
  defer,
  filter,
  from,
  ignoreElements,
  map,
  merge,
  mergeMap,
  share,
  tap,
  withLatestFrom,
} from 'rxjs';
import type { Observable } from 'rxjs';
import type { Parameters } from '../parameters';
import { Alarms, isEstimatedSince } from './alarms';
import { LiveResult } from './live-result';
import { RollCall } from './roll-call';
import { Store } from './store';

type Context = NodeContext<Parameters>;
type Action = EventOf<'request'>['action'];

const DONE: Record<Action, string> = {
  solve: 'solving the newest data; a better estimate will appear on calibration/result',
  reset: 'every estimate and all data so far are forgotten',
};

/** Frames of rigcal's own, since the robot's description may give the sensors' frames a parent at any time. */
function transformsOf({ reference_frame, sensors, recorded }: Result, stamp: bigint): Publication {
  const parent = recorded?.sources.find(({ frame }) => frame === reference_frame)?.frame_id || reference_frame;
  const transforms = sensors.filter(isTrusted).map(({ frame, T_reference_sensor }) => {
    const { position, orientation } = toPoseMessage(T_reference_sensor);
    return {
      header: { stamp: fromNanoseconds(stamp), frame_id: parent },
      child_frame_id: `${frame}_calibrated`,
      transform: { translation: position, rotation: orientation },
    };
  });
  return publication({ ...topics.tfStatic, latched: 1 }, { transforms });
}

function watchOver(context: Context, store: Store, saved: Result | undefined): Observable<Publication> {
  const [live, alarms, rollCall] = [new LiveResult(saved), new Alarms(), new RollCall(context.namespace)];
  const publish = (result: Result) => [
    publication(topics.result, { data: serializeResult(result) }),
    ...(context.parameters.publish_tf ? [transformsOf(result, context.now())] : []),
  ];

  function health(): Health[] {
    const [overall, ...sensors] = live.coaching();
    const { missing } = rollCall;
    const fault = missing.length > 0 ? `nothing is heard from ${missing.join(', ')}: is it running?` : store.fault;
    const alarm = alarms.health(live.rig?.reference ?? 'the reference', (sensor) => live.estimateOf(sensor));
    return [fault ? { level: 'error', message: fault } : overall, ...sensors, alarm];
  }

  async function save(views: Views): Promise<Reply> {
    if (!live.current) return { success: false, message: 'nothing is solved yet' };
    const paths = await store.save(live.current, views);
    if (!paths) return { success: false, message: store.fault ?? 'the parameter out names no folder' };
    alarms.clear((move) => isEstimatedSince(move, live.estimateOf(move.sensor)));
    return { success: true, message: `wrote ${paths.join(' and ')}` };
  }

  const requests = (action: Action) =>
    context.serve(action).pipe(
      mergeMap(({ respond }) => {
        const runs = rollCall.calibratorRuns;
        const fault =
          runs.length === 0 ? 'no calibration node is running' : !live.rig && 'no sensor has been found yet';
        respond({ success: !fault, message: fault || DONE[action] });
        if (fault) return [];
        if (action === 'reset') {
          live.forget();
          alarms.clear();
        }
        return [announce({ event: 'request', action, runs })];
      }),
    );

  const results = merge(liveRig(context), estimatesOf(context), eventsOf(context, 'work_done', 'notice')).pipe(
    map((news) => live.take(news)),
    filter((result) => result !== undefined),
    share(),
  );
  // Views follow the estimates that they illustrate.
  const kept = combineLatest([results, viewsOf(context)]).pipe(
    tap(([result, views]) => void store.keep(result, views)),
  );
  const saves = context.serve('save').pipe(
    withLatestFrom(viewsOf(context)),
    mergeMap(async ([{ respond }, views]) => respond(await save(views))),
  );
  const moves = eventsOf(context, 'moved', 'steady').pipe(tap((event) => alarms.hear(event)));
  const restarts = healthOf(context).pipe(
    mergeMap((report) => [rollCall.hear(report)].filter((name) => name !== undefined)),
    map((name) => notice('warning', `${name} has started again`)),
  );
  return merge(
    from(saved ? publish(saved) : []),
    merge(kept, saves).pipe(ignoreElements()),
    results.pipe(mergeMap(publish)),
    requests('solve'),
    requests('reset'),
    restarts,
    heartbeat(context, health, moves),
  );
}

/** Keeps the result up to date and on disk, coaches, raises the alarm, and offers the services. */
export function monitorLive(context: Context): Observable<Publication> {
  const store = new Store(context.parameters);
  return defer(() => store.open()).pipe(mergeMap((saved) => watchOver(context, store, saved)));
}
