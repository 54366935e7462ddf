import { setImmediate } from 'node:timers/promises';
import { defineNode, publication } from '@rigcal/graph';
import { InputError } from '@rigcal/messages';
import { estimatesOf, eventsOf, topics, viewsOf, type EventOf } from '@rigcal/protocol';
import { assembleResult, prepareOutput, serializeResult, writeResult } from '@rigcal/report';
import {
  concat,
  defer,
  EMPTY,
  filter,
  ignoreElements,
  map,
  merge,
  mergeMap,
  of,
  scan,
  take,
  tap,
  withLatestFrom,
} from 'rxjs';
import { completeParts, gather, NOTHING_YET } from './gather';
import { monitorLive } from './live/monitor-live';
import { parameters } from './parameters';

/** The player's list tells at once; ingestion may leave out more. */
function requireSecondSensor(event: EventOf<'bag_opened' | 'ingestion_ended'>): void {
  const sources =
    event.event === 'bag_opened'
      ? event.topics.filter(({ type }) => type !== topics.tfStatic.type).map(({ name }) => name)
      : event.sensors.map(({ topic }) => topic);
  if (sources.length > 1) return;
  throw new InputError(`${sources[0]} is the only sensor; calibration needs a second LiDAR or an IMU`);
}

/** A Ctrl-C during the solve is handled only once the event loop has gone round, and must stop the saving. */
const hearSignals = () => setImmediate().then(() => setImmediate());

/** Joins the sensors' estimates and every node's account of its work into one result. */
export const calibrationMonitor = defineNode({
  executable: 'calibration_monitor',
  parameters,
  run(context) {
    const { out, live } = context.parameters;
    if (live) return monitorLive(context);
    const checks = merge(
      eventsOf(context, 'bag_opened', 'ingestion_ended').pipe(tap(requireSecondSensor)),
      out === undefined ? EMPTY : defer(() => prepareOutput(out)),
    ).pipe(ignoreElements());
    const events = eventsOf(context, 'bag_ended', 'ingestion_ended', 'work_done', 'notice');

    return merge(checks, events, estimatesOf(context)).pipe(
      scan(gather, NOTHING_YET),
      map(completeParts),
      filter((parts) => parts !== undefined),
      take(1),
      map(assembleResult),
      withLatestFrom(viewsOf(context)),
      mergeMap(([result, views]) =>
        concat(
          of(publication(topics.result, { data: serializeResult(result) })),
          out === undefined
            ? EMPTY
            : defer(hearSignals).pipe(
                mergeMap(() => writeResult(out, result, views)),
                ignoreElements(),
              ),
        ),
      ),
    );
  },
});
