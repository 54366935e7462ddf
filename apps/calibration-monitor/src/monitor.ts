import { defineNode, publication } from '@rigcal/graph';
import { InputError } from '@rigcal/messages';
import { eventsOf, topics, type EventOf } from '@rigcal/protocol';
import { assembleResult, prepareOutput, sensorResultSchema, serializeResult, writeResult } from '@rigcal/report';
import { defer, filter, ignoreElements, map, merge, scan, take, tap } from 'rxjs';
import { z } from 'zod';
import { completeParts, gather, NOTHING_YET } from './gather';

const parameters = z.strictObject({
  out: z.string().optional().describe('Folder to save the result in'),
});

function requireSecondSensor({ reference, sensors }: EventOf<'ingestion_ended'>): void {
  if (sensors.length > 1) return;
  const source = sensors[0]?.topic ?? reference;
  throw new InputError(`${source} is the only sensor; calibration needs a second LiDAR or an IMU`);
}

/** Joins the sensors' estimates and every node's account of its work into one result. */
export const calibrationMonitor = defineNode({
  executable: 'calibration_monitor',
  parameters,
  run(context) {
    const { out } = context.parameters;
    const events = eventsOf(context, 'bag_ended', 'ingestion_ended', 'work_done', 'notice').pipe(
      tap((event) => event.event === 'ingestion_ended' && requireSecondSensor(event)),
    );
    const estimates = context
      .subscribeAll(topics.estimate.type, (topic) => topics.estimate.tokenIn(topic) !== undefined)
      .pipe(map(({ message }) => sensorResultSchema.parse(JSON.parse(message.data))));

    const result = merge(events, estimates).pipe(
      scan(gather, NOTHING_YET),
      map(completeParts),
      filter((parts) => parts !== undefined),
      take(1),
      map(assembleResult),
      context.sequentially(async function* (result) {
        yield publication(topics.result, { data: serializeResult(result) });
        if (out !== undefined) await writeResult(out, result);
      }),
    );
    return out === undefined ? result : merge(defer(() => prepareOutput(out)).pipe(ignoreElements()), result);
  },
});
