import { fromNanoseconds, type Imu, type PointCloud2 } from '@rigcal/messages';
import { openRecording } from '../open-recording';
import type { Selection } from '../recording';
import type { Message } from './containers';

export const at = (seconds: number): bigint => 1_700_000_000_000_000_000n + BigInt(Math.round(seconds * 1e9));

/** Every column is a float32. */
export function cloudOf(columns: Record<string, ArrayLike<number>>, stamp = at(0), frame_id = 'lidar'): PointCloud2 {
  const [names, values] = [Object.keys(columns), Object.values(columns)];
  const [width, point_step] = [values[0].length, 4 * names.length];
  const words = Float32Array.from(
    { length: width * names.length },
    (_, k) => values[k % names.length][Math.floor(k / names.length)],
  );
  const fields = names.map((name, k) => ({ name, offset: 4 * k, datatype: 7, count: 1 }));
  const shape = { height: 1, width, point_step, row_step: width * point_step };
  return {
    header: { stamp: fromNanoseconds(stamp), frame_id },
    ...shape,
    fields,
    is_bigendian: false,
    data: new Uint8Array(words.buffer),
    is_dense: true,
  };
}

export function imuOf(stamp: bigint, rate = [0, 0, 0], force = [0, 0, 9.8], frame_id = 'imu'): Imu {
  const vector = ([x, y, z]: number[]) => ({ x, y, z });
  const unknown = new Float64Array(9);
  return {
    header: { stamp: fromNanoseconds(stamp), frame_id },
    orientation: { x: 0, y: 0, z: 0, w: 1 },
    orientation_covariance: unknown,
    angular_velocity: vector(rate),
    angular_velocity_covariance: unknown,
    linear_acceleration: vector(force),
    linear_acceleration_covariance: unknown,
  };
}

/** A message every 10 ms, of which each tenth is a cloud of about `points` points. */
export const sampleMessages = (count = 300, points = 600): Message[] =>
  Array.from({ length: count }, (_, k) => {
    const receivedNs = at(k / 100);
    if (k % 10 !== 5)
      return { topic: '/imu', type: 'sensor_msgs/msg/Imu', message: imuOf(receivedNs, [k, 0, 0]), receivedNs };
    const column = (phase: number) => Float32Array.from({ length: points + 7 * k }, (_, i) => Math.sin(i * phase + k));
    const message = cloudOf({ x: column(1), y: column(2), z: column(3) }, receivedNs);
    return { topic: '/points', type: 'sensor_msgs/msg/PointCloud2', message, receivedNs };
  });

/** A line that differs if anything rigcal uses of a message does. */
export function digest({ topic, receivedNs, message }: Omit<Message, 'type'>): string {
  const { header, data, angular_velocity } = message as Partial<PointCloud2 & Imu>;
  const content = data
    ? Buffer.from(data.buffer, data.byteOffset, data.length).toString('base64')
    : angular_velocity?.x;
  return `${topic} ${receivedNs} ${header?.stamp.sec} ${header?.stamp.nanosec} ${header?.frame_id} ${content}`;
}

export async function readAll(path: string, selection?: Selection) {
  const recording = await openRecording(path);
  const messages = [];
  try {
    for await (const each of recording.messages(selection)) {
      messages.push({
        topic: each.topic,
        receivedNs: each.received,
        message: each.decode(each.type as Message['type']),
      });
    }
  } finally {
    await recording.close();
  }
  return { ...recording, messages, digests: messages.map(digest), warnings: [...recording.warnings] };
}
