import type { TopicReader } from '@rigcal/graph';
import { sensorResultSchema, type SensorResult } from '@rigcal/report';
import { map, type Observable } from 'rxjs';
import { topics } from './topics';

/** Every sensor's entry of result.json, as it is published. */
export const estimatesOf = (reader: Pick<TopicReader, 'subscribeAll'>): Observable<SensorResult> =>
  reader
    .subscribeAll(topics.estimate.type, (topic) => topics.estimate.tokenIn(topic) !== undefined)
    .pipe(map(({ message }) => sensorResultSchema.parse(JSON.parse(message.data))));
