import { fromNanoseconds, toPoseMessage, type MessageTypes, type TypeName } from '@rigcal/messages';
import { trueStamp } from './clock';
import { sampleImu, toImuMessage } from './imu';
import { publishCloud } from './lidar/cloud-message';
import { LAYOUTS } from './lidar/drivers';
import type { Lidar } from './lidar/lidar';
import { chain } from './math';
import type { Sensor } from './sensor';
import type { ImuSpec, RigSpec } from './spec';

type Published = { [Type in TypeName]: { readonly type: Type; readonly message: MessageTypes[Type] } }[TypeName];

/** A message as a recorder on the true clock receives it. */
export type Recorded = Published & { readonly topic: string; readonly receivedNs: bigint };

/** Seconds from a measurement's end to its arrival. */
const LIDAR_LATENCY = 0.008;
const IMU_LATENCY = 0.001;

/** A message whose content is made only when its turn comes. */
interface Arrival {
  readonly time: number;
  readonly topic: string;
  readonly publish: () => Published;
}

const lidarArrivals = (lidar: Lidar): Arrival[] =>
  lidar.starts.map((start) => {
    const { frame, driver = 'ouster' } = lidar.sensor.spec;
    return {
      time: start + lidar.sweepTime + LIDAR_LATENCY,
      topic: lidar.sensor.topic,
      publish: () => publishCloud(lidar.sweep(start), frame, LAYOUTS[driver]),
    };
  });

const imuArrivals = (imu: Sensor<ImuSpec>): Arrival[] =>
  Array.from(sampleImu(imu), (sample) => ({
    time: sample.time + IMU_LATENCY,
    topic: imu.topic,
    publish: () => ({ type: 'sensor_msgs/msg/Imu', message: toImuMessage(sample, imu.spec) }),
  }));

function staticTransforms({ sensors }: RigSpec): Arrival {
  const transforms = sensors
    .filter((sensor) => sensor === sensors.find(({ frame }) => frame === sensor.frame))
    .map(({ frame, mount, tfError }) => {
      const { position, orientation } = toPoseMessage(tfError ? chain(mount, tfError) : mount);
      return {
        header: { stamp: fromNanoseconds(trueStamp(0)), frame_id: 'base_link' },
        child_frame_id: frame,
        transform: { translation: position, rotation: orientation },
      };
    });
  return { time: 0, topic: '/tf_static', publish: () => ({ type: 'tf2_msgs/msg/TFMessage', message: { transforms } }) };
}

export function* streamMessages(
  spec: RigSpec,
  lidars: readonly Lidar[],
  imus: readonly Sensor<ImuSpec>[],
): Generator<Recorded> {
  const arrivals = [
    ...(spec.tfStatic ? [staticTransforms(spec)] : []),
    ...lidars.flatMap(lidarArrivals),
    ...imus.flatMap(imuArrivals),
  ];
  for (const { time, topic, publish } of arrivals.sort((a, b) => a.time - b.time))
    yield { ...publish(), topic, receivedNs: trueStamp(time) };
}
