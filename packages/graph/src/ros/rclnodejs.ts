import { causeOf, InputError } from '@rigcal/messages';

// The part of rclnodejs that rigcal uses. Its own types exist only where it could be installed.

export interface RclParameter {
  readonly name: string;
  readonly type: number;
  readonly value: unknown;
}

export interface RclPublisher {
  readonly subscriptionCount: number;
  publish(cdr: Buffer): void;
  /** In nanoseconds. */
  waitForAllAcked(timeout: bigint): boolean;
}

export interface RclEndpoint {
  readonly topic_type: string;
  readonly qos_profile: { readonly reliability: number; readonly durability: number };
}

export interface TriggerResponse {
  readonly success: boolean;
  readonly message: string;
}

export interface RclClient {
  waitForService(timeoutMs: number): Promise<boolean>;
  sendRequest(request: object, onResponse: (response: TriggerResponse) => void): void;
}

export interface RclNode {
  createPublisher(type: string, topic: string, options: { qos: object }): RclPublisher;
  createSubscription(
    type: string,
    topic: string,
    options: { qos: object; isRaw: true },
    take: (cdr: Buffer) => void,
  ): object;
  destroySubscription(subscription: object): void;
  createService(type: string, name: string, serve: (request: object) => Promise<TriggerResponse>): object;
  destroyService(service: object): void;
  createClient(type: string, name: string): RclClient;
  destroyClient(client: RclClient): void;
  getTopicNamesAndTypes(): { readonly name: string; readonly types: readonly string[] }[];
  getPublishersInfoByTopic(topic: string): RclEndpoint[];
  declareParameter(parameter: RclParameter, descriptor: object): void;
  addOnSetParametersCallback(judge: (changes: RclParameter[]) => { successful: boolean; reason: string }): void;
  now(): { readonly nanoseconds: bigint };
  spinOnce(timeoutMs: number): void;
}

export interface Rcl {
  init(context: object, argv: string[]): Promise<void>;
  shutdown(context: object): void;
  removeSignalHandlers(): void;
  Context: new () => object;
  Node: new (name: string, namespace: string, context: object, options: object) => RclNode;
  QoS: new (history: number, depth: number, reliability: number, durability: number) => object;
  Parameter: new (name: string, type: number, value: unknown) => RclParameter;
  ParameterDescriptor: new (name: string, type: number, description: string) => object;
  ParameterType: Record<`PARAMETER_${'BOOL' | 'INTEGER' | 'DOUBLE' | 'STRING' | 'STRING_ARRAY'}`, number>;
}

const PACKAGE: string = 'rclnodejs';

export async function loadRcl(): Promise<Rcl> {
  if (!process.env.AMENT_PREFIX_PATH) {
    throw new InputError('this needs ROS 2, and none is sourced: run "source /opt/ros/humble/setup.bash", or later');
  }
  try {
    const rcl = ((await import(PACKAGE)) as { default: Rcl }).default;
    // Its own would end the process before the nodes have.
    rcl.removeSignalHandlers();
    return rcl;
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND';
    const fault = isAbsent ? 'is not installed' : `does not load (${causeOf(error)})`;
    throw new InputError(`this needs rclnodejs, which ${fault}: install rigcal again now that ROS 2 is sourced`);
  }
}
