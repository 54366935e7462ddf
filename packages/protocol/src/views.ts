import type { TopicReader } from '@rigcal/graph';
import { fromScanMessage } from '@rigcal/messages';
import type { Views } from '@rigcal/report';
import { scan, startWith, type Observable } from 'rxjs';
import { topics } from './topics';

const NONE: Views = new Map();

/** The latest view of every LiDAR, starting with none. */
export const viewsOf = (reader: Pick<TopicReader, 'subscribeAll'>): Observable<Views> =>
  reader
    .subscribeAll(topics.view.type, (topic) => topics.view.tokenIn(topic) !== undefined)
    .pipe(
      scan((views, { message }) => new Map(views).set(message.header.frame_id, fromScanMessage(message).points), NONE),
      startWith(NONE),
    );
