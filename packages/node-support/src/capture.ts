import type { NodeContext } from '@rigcal/graph';
import { fromScanMessage, secondsBetween, type MessageTypes, type TypeName } from '@rigcal/messages';
import { eventsOf, topics, topicToken, type EventOf, type RigSensor, type TopicFamily } from '@rigcal/protocol';
import { defer, filter, map, merge, take, tap, type Observable } from 'rxjs';
import { ImuLog } from './imu-log';
import { LidarLog } from './lidar-log';
import type { CalibrationParameters } from './parameters';

/** A whole recording, or a stretch of a live run, as one calibration node kept it. */
export interface Capture {
  readonly reference: RigSensor;
  /** All but the reference. */
  readonly sensors: readonly RigSensor[];
  lidar(sensor: RigSensor): LidarLog;
  imu(sensor: RigSensor): ImuLog;
}

/** The reference's origin less a sensor's, in seconds. */
export const originGapOf = (log: LidarLog | ImuLog, reference: LidarLog): number =>
  log.count > 0 ? secondsBetween(log.origin, reference.origin) : 0;

/** Every sensor's messages of one kind, with the sensor's token. */
export const subscribeFamily = <Type extends TypeName>(
  context: NodeContext<unknown>,
  family: TopicFamily<Type>,
): Observable<{ token: string; message: MessageTypes[Type] }> =>
  context
    .subscribeAll(family.type, (topic) => family.tokenIn(topic) !== undefined)
    .pipe(map(({ topic, message }) => ({ token: family.tokenIn(topic) as string, message })));

export function oneEach<Value>(create: () => Value): (token: string) => Value {
  const values = new Map<string, Value>();
  return (token) => values.get(token) ?? (values.set(token, create()).get(token) as Value);
}

/** Emits once, when every message that ingestion counted has arrived, in whatever order the topics came. */
export const captureRecording = (context: NodeContext<CalibrationParameters>): Observable<Capture> =>
  defer(() => {
    const lidars = oneEach(() => new LidarLog(context.parameters.memory_per_lidar * 2 ** 20));
    const imus = oneEach(() => new ImuLog());
    const lidar = ({ name }: RigSensor) => lidars(topicToken(name));
    const imu = ({ name }: RigSensor) => imus(topicToken(name));
    let end: EventOf<'ingestion_ended'> | undefined;
    const arrived = (sensor: RigSensor) =>
      (sensor.kind === 'lidar' ? lidar : imu)(sensor).count >= (end?.counts[sensor.name] ?? 0);
    return merge(
      subscribeFamily(context, topics.points).pipe(
        tap(({ token, message }) => lidars(token).addScan(fromScanMessage(message))),
      ),
      subscribeFamily(context, topics.sweep).pipe(tap(({ token, message }) => lidars(token).addSweep(message))),
      subscribeFamily(context, topics.odometry).pipe(tap(({ token, message }) => lidars(token).addOdometry(message))),
      subscribeFamily(context, topics.imu).pipe(tap(({ token, message }) => imus(token).add(message))),
      eventsOf(context, 'ingestion_ended').pipe(tap((event) => (end = event))),
    ).pipe(
      map(() => end),
      filter((event): event is EventOf<'ingestion_ended'> => event?.sensors.every(arrived) ?? false),
      take(1),
      map(({ reference, sensors }) => ({
        reference: sensors.find(({ name }) => name === reference) as RigSensor,
        sensors: sensors.filter(({ name }) => name !== reference),
        lidar,
        imu,
      })),
    );
  });
