import { isCloudType, type TypeName } from '@rigcal/messages';
import type { Rcl, RclEndpoint } from './rclnodejs';

const KEEP_LAST = 1;
const [RELIABLE, BEST_EFFORT] = [1, 2];
const [TRANSIENT_LOCAL, VOLATILE] = [1, 2];

export interface Qos {
  readonly depth: number;
  readonly reliable: boolean;
  /** Whether a late subscriber gets the publisher's last `depth` messages. */
  readonly durable: boolean;
}

const BACKLOGS: Partial<Record<TypeName, number>> = {
  'sensor_msgs/msg/Imu': 5000,
  'diagnostic_msgs/msg/DiagnosticArray': 10,
  'rosgraph_msgs/msg/Clock': 1,
};

/** Some seconds' worth: enough to span a subscriber's discovery, or a pause in its process. */
export const backlogOf = (type: TypeName): number => BACKLOGS[type] ?? (isCloudType(type) ? 50 : 1500);

/** The most that all these publishers offer. Asking for more than one offers would silently get nothing from it. */
export function matching(type: TypeName, publishers: readonly RclEndpoint[]): Qos {
  const reliable = publishers.every(({ qos_profile }) => qos_profile.reliability === RELIABLE);
  const durable = reliable && publishers.every(({ qos_profile }) => qos_profile.durability === TRANSIENT_LOCAL);
  return { depth: backlogOf(type), reliable, durable };
}

export const profile = (rcl: Rcl, { depth, reliable, durable }: Qos): object =>
  new rcl.QoS(KEEP_LAST, depth, reliable ? RELIABLE : BEST_EFFORT, durable ? TRANSIENT_LOCAL : VOLATILE);
