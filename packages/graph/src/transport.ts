import type { MessageTypes, TypeName } from '@rigcal/messages';
import type { Observable } from 'rxjs';
import type { NodeInstance } from './graph';
import type { Delivery, Publication, Reply, ServiceCall, Topic } from './node';

/** What a node gains from being one of ROS's. */
export interface Host {
  /** Its parameters, whenever they are set from outside. */
  readonly changes: Observable<NodeInstance['parameters']>;
  now(): bigint;
}

export const NO_SERVICE: Reply = { success: false, message: 'no node offers this service' };

/**
 * Carries messages between nodes. All names here are absolute, the nodes' too. A publisher's messages on one topic
 * arrive in order, and none arrives during the call that publishes it or subscribes to it.
 */
export interface Transport {
  /** Called once for each node, before it uses the transport. */
  host?(node: NodeInstance): Host;
  publish(publisher: string, publication: Publication): void;
  subscribe<Type extends TypeName>(topic: Topic<Type>, reader?: string): Observable<MessageTypes[Type]>;
  /** It may begin with some messages from before the call. */
  subscribeAll<Type extends TypeName>(
    type: Type,
    accepts: (topic: string) => boolean,
    reader?: string,
  ): Observable<Delivery<Type>>;
  serve(name: string, server: string): Observable<ServiceCall>;
  call(name: string): Promise<Reply>;
  /** Resolves when so few messages are on their way that a source may send another. */
  ready(): Promise<void>;
  /** Resolves when everything published has been delivered. */
  flush(): Promise<void>;
}
