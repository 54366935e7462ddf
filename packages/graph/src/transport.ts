import type { MessageTypes, TypeName } from '@rigcal/messages';
import type { Observable } from 'rxjs';
import type { Delivery, Publication, Topic } from './node';

/**
 * Carries messages between nodes. All names here are absolute. A publisher's messages on one topic arrive in order,
 * and none arrives during the call that publishes it or subscribes to it.
 */
export interface Transport {
  publish(publisher: string, publication: Publication): void;
  subscribe<Type extends TypeName>(topic: Topic<Type>): Observable<MessageTypes[Type]>;
  subscribeAll<Type extends TypeName>(type: Type, accepts: (topic: string) => boolean): Observable<Delivery<Type>>;
  /** Resolves when so few messages are on their way that a source may send another. */
  ready(): Promise<void>;
  /** Resolves when everything published has been delivered. */
  flush(): Promise<void>;
}
