import { sheddingLoad, type NodeContext, type Publication } from '@rigcal/graph';
import { CLOUD_TYPES } from '@rigcal/messages';
import { heartbeat, topics } from '@rigcal/protocol';
import { parseResult } from '@rigcal/report';
import { defer, ignoreElements, merge, mergeMap, take, tap, type Observable } from 'rxjs';
import { Ingestion } from '../ingestion';
import type { Parameters } from '../parameters';
import { isForeign } from '../roster';
import { LiveIngestion, withRigTopic } from './live-ingestion';

function ingest(context: NodeContext<Parameters>, live: LiveIngestion): Observable<Publication> {
  const accepts = (topic: string) => isForeign(topic) && live.accepts(topic);
  const messages = merge(...[...CLOUD_TYPES, topics.imu.type].map((type) => context.subscribeAll(type, accepts))).pipe(
    sheddingLoad(
      context,
      {
        // An IMU's messages take no time to speak of, and come in bursts.
        queueOf: ({ topic, message }) => ('angular_velocity' in message ? undefined : topic),
        onDrop: (topic) => live.feed(topic).drops.add(),
      },
      async ({ topic, message }) => live.take(topic, message),
    ),
  );
  const transforms = context
    .subscribe(topics.tfStatic)
    .pipe(mergeMap(({ transforms }) => live.ingestion.takeTransforms(transforms)));
  const saved = context.subscribe(topics.result).pipe(
    take(1),
    tap(({ data }) => (live.ingestion.preferred = parseResult(data).reference_frame)),
  );
  return merge(
    merge(messages, transforms).pipe(mergeMap(withRigTopic)),
    saved.pipe(ignoreElements()),
    heartbeat(context, () => live.health()),
  );
}

export const ingestLive = (context: NodeContext<Parameters>): Observable<Publication> =>
  defer(() => Ingestion.create(context.parameters)).pipe(
    mergeMap((ingestion) => ingest(context, new LiveIngestion(ingestion, context.parameters))),
  );
