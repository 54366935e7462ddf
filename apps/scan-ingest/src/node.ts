import { defineNode, type NodeContext, type Publication } from '@rigcal/graph';
import { CLOUD_TYPES } from '@rigcal/messages';
import { eventsOf, topics } from '@rigcal/protocol';
import { map, merge, mergeAll, of, takeWhile, type Observable } from 'rxjs';
import { CloudQueue } from './cloud-queue';
import { Ingestion } from './ingestion';
import { ingestLive } from './live/ingest-live';
import { parametersSchema, type Parameters } from './parameters';
import { isForeign } from './roster';

type Step = (ingestion: Ingestion) => Publication[] | Promise<Publication[]>;

function ingestRecording(context: NodeContext<Parameters>): Observable<Publication> {
  const clouds = new CloudQueue();
  let created: Promise<Ingestion> | undefined;
  let finalCounts: Record<string, number> | undefined;

  const steps: Observable<Step>[] = [
    // Reads the guess file at once, so that a fault in it is told before any wait.
    of(() => []),
    eventsOf(context, 'bag_opened', 'bag_played', 'bag_ended').pipe(
      map((event) => (ingestion) => {
        if (event.event === 'bag_opened') return ingestion.openBag(event.topics);
        finalCounts = event.counts;
        return [];
      }),
    ),
    context.subscribe(topics.tfStatic).pipe(
      map(
        ({ transforms }) =>
          (ingestion) =>
            ingestion.takeTransforms(transforms),
      ),
    ),
    context.subscribeAll(topics.imu.type, isForeign).pipe(
      map(
        ({ topic, message }) =>
          (ingestion) =>
            ingestion.take(topic, message),
      ),
    ),
    ...CLOUD_TYPES.map((type) =>
      context.subscribeAll(type, isForeign).pipe(
        map(
          ({ topic, message }): Step =>
            (ingestion) =>
              clouds.take(ingestion, topic, message),
        ),
      ),
    ),
  ];

  return merge(...steps).pipe(
    context.sequentially(async (step: Step) => {
      const ingestion = await (created ??= Ingestion.create(context.parameters));
      const output = await step(ingestion);
      if (finalCounts === undefined) return [{ output, isLast: false }];
      const rest = await clouds.handOver(ingestion, 0);
      const isLast = ingestion.hasReceived(finalCounts);
      return [{ output: [...output, ...rest, ...(isLast ? ingestion.finish() : [])], isLast }];
    }),
    takeWhile(({ isLast }) => !isLast, true),
    map(({ output }) => output),
    mergeAll(),
  );
}

export const scanIngest = defineNode({
  executable: 'scan_ingest',
  parameters: parametersSchema,
  run: (context) => (context.parameters.live ? ingestLive(context) : ingestRecording(context)),
});
