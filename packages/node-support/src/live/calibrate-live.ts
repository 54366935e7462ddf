import type { NodeContext, Publication } from '@rigcal/graph';
import { eventsOf, heartbeat, liveRig, topics } from '@rigcal/protocol';
import { parseResult } from '@rigcal/report';
import { defer, exhaustMap, filter, finalize, interval, map, merge, mergeAll, share, take, tap } from 'rxjs';
import type { Observable } from 'rxjs';
import type { CalibratorParameters } from '../parameters';
import { arrivals } from './feeds';
import { LiveCalibration, type LiveCalibrator, type Trigger } from './live-calibration';

const POLL_MS = 200;

/** A calibration node's pipeline on a robot: it keeps the newest data, solves now and then, and watches in between. */
export const calibrateLive = (
  context: NodeContext<CalibratorParameters>,
  calibrator: LiveCalibrator,
  trigger: Trigger,
): Observable<Publication> =>
  defer(() => {
    const live = new LiveCalibration(context, calibrator, trigger);
    const { rig } = live;
    const wantsLidar = (token: string) => calibrator.kind === 'lidar' || !rig.reference || rig.isReference(token);
    const data = arrivals(context, calibrator.kind, wantsLidar).pipe(
      map((arrival) => live.take(arrival)),
      share(),
    );
    const news = merge(
      liveRig(context).pipe(tap((event) => rig.describe(event))),
      eventsOf(context, 'request', 'moved', 'unsettled').pipe(tap((event) => live.hear(event))),
      // Only the first result can be older than this run. The later ones repeat what it published.
      context.subscribe(topics.result).pipe(
        take(1),
        tap(({ data }) => rig.restore(parseResult(data))),
      ),
    ).pipe(map(() => rig.news()));
    const solves = interval(POLL_MS).pipe(
      filter(() => trigger.isDue()),
      exhaustMap(() => live.solve()),
    );
    const rechecks = data.pipe(
      filter(() => live.isRecheckDue()),
      context.sequentially(() => live.recheck()),
    );
    return merge(
      merge(news, data, solves).pipe(mergeAll()),
      rechecks,
      heartbeat(context, () => live.health()),
    ).pipe(finalize(() => live[Symbol.dispose]()));
  });
