import type { MessageTypes, TypeName } from '@rigcal/messages';
import type { Observable, OperatorFunction } from 'rxjs';
import type { z } from 'zod';

/** A relative name is resolved against the node's namespace and remaps, as in ROS 2. */
export interface Topic<Type extends TypeName = TypeName> {
  readonly name: string;
  readonly type: Type;
  /** How many past messages of each publisher a late subscriber receives. */
  readonly latched?: number;
}

export interface Publication {
  readonly topic: Topic;
  readonly message: MessageTypes[TypeName];
}

export const publication = <Type extends TypeName>(topic: Topic<Type>, message: MessageTypes[Type]): Publication => ({
  topic,
  message,
});

export interface Delivery<Type extends TypeName> {
  /** Relative to the node's namespace where it lies within it, else absolute. */
  readonly topic: string;
  readonly message: MessageTypes[Type];
}

export interface TopicReader {
  subscribe<Type extends TypeName>(topic: Topic<Type>): Observable<MessageTypes[Type]>;
  /** Messages of every topic, present or future, that has this type and whose name (as in Delivery) is accepted. */
  subscribeAll<Type extends TypeName>(type: Type, accepts: (topic: string) => boolean): Observable<Delivery<Type>>;
}

/** The answer of a std_srvs/Trigger service. */
export interface Reply {
  readonly success: boolean;
  readonly message: string;
}

export interface ServiceCall {
  respond(reply: Reply): void;
}

/**
 * All a node knows of the world. One publisher's messages on one topic arrive in order. Nothing is promised about
 * the order between topics or publishers.
 */
export interface NodeContext<Parameters> extends TopicReader {
  readonly name: string;
  readonly namespace: string;
  readonly executable: string;
  /** Differs each time the node is started, or started again. */
  readonly run: string;
  readonly parameters: Parameters;
  /** Nanoseconds on ROS's clock, for stamping reports. Calibration goes by the messages' own stamps. */
  now(): bigint;
  /** The calls of a std_srvs/Trigger service, which exists while this is subscribed to. */
  serve(name: string): Observable<ServiceCall>;
  /** Like concatMap, and the work waiting in it holds a replay back. All slow work goes through here. */
  sequentially<In, Out>(work: (input: In) => Promise<Iterable<Out>> | AsyncIterable<Out>): OperatorFunction<In, Out>;
  /** Resolves when the graph can take another message from a source. Sources pull at this pace. */
  ready(): Promise<void>;
  /** One instance for each key among the nodes of a process, disposed when the graph ends. */
  shared<Resource extends Disposable>(key: string, create: () => Promise<Resource>): Promise<Resource>;
}

export interface NodeDefinition<Schema extends z.ZodObject = z.ZodObject> {
  /** What launch files give as `exec`, such as `scan_ingest`. */
  readonly executable: string;
  /** Defaults, validation and help text in one. A key it does not know is an error. */
  readonly parameters: Schema;
  /** The node's pipeline. It completes when the node has said all it will about a finished recording. */
  run(context: NodeContext<z.output<Schema>>): Observable<Publication>;
}

export const defineNode = <Schema extends z.ZodObject>(node: NodeDefinition<Schema>): NodeDefinition<Schema> => node;
