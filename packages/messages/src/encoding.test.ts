import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { decodeCdr, decodeRos1, encodeCdr, messageDefinition } from '.';

const header = { stamp: { sec: 1_700_000_000, nanosec: 5 }, frame_id: 'odd' };
const vector = { x: 1, y: -2, z: 0.5 };
const rotation = { x: 0, y: 0.6, z: 0, w: 0.8 };
const pose = { position: vector, orientation: rotation };
const counting = (length) => Float64Array.from({ length }, (_, k) => k);
const uncertain = { pose, covariance: counting(36) };
const livox = {
  header,
  timebase: 2n ** 60n,
  point_num: 2,
  lidar_id: 3,
  point_step: 20,
  points: new Uint8Array(39).fill(7),
};

const MESSAGES = {
  'sensor_msgs/msg/PointCloud2': {
    ...{ header, height: 1, width: 1, is_bigendian: false, point_step: 4, row_step: 4, is_dense: true },
    fields: [{ name: 'x', offset: 0, datatype: 7, count: 1 }],
    data: Uint8Array.of(1, 2, 3, 4),
  },
  'sensor_msgs/msg/Imu': {
    ...{ header, orientation: rotation, angular_velocity: vector, linear_acceleration: vector },
    orientation_covariance: counting(9),
    angular_velocity_covariance: counting(9),
    linear_acceleration_covariance: counting(9),
  },
  'livox_ros_driver/msg/CustomMsg': livox,
  'livox_ros_driver2/msg/CustomMsg': livox,
  'livox_interfaces/msg/CustomMsg': { ...livox, point_num: 0, points: new Uint8Array(0) },
  'nav_msgs/msg/Odometry': {
    ...{ header, child_frame_id: 'child', pose: uncertain },
    twist: { twist: { linear: vector, angular: vector }, covariance: counting(36) },
  },
  'nav_msgs/msg/Path': { header, poses: [{ header, pose }] },
  'geometry_msgs/msg/PoseWithCovarianceStamped': { header, pose: uncertain },
  'tf2_msgs/msg/TFMessage': {
    transforms: [{ header, child_frame_id: 'c', transform: { translation: vector, rotation } }],
  },
  'diagnostic_msgs/msg/DiagnosticArray': {
    header,
    status: [{ level: 1, name: 'n', message: 'm', hardware_id: '', values: [{ key: 'k', value: 'v' }] }],
  },
  'std_msgs/msg/String': { data: '0.3° ± 2 µs 📡' },
  'std_msgs/msg/Float64': { data: -1e-300 },
};

const plain = (message) =>
  JSON.stringify(message, (_, value) => {
    if (typeof value !== 'object') return String(value);
    return value.type === 'Buffer'
      ? value.data
      : 'length' in value
        ? Array.from(value)
        : Object.fromEntries(Object.entries(value).sort());
  });

it.each(Object.entries(MESSAGES))(
  'gives %s back from CDR, and its definition describes every byte',
  (type, message) => {
    const bytes = encodeCdr(type, message);
    expect(plain(decodeCdr(type, bytes))).toBe(plain(message));
    const independent = new MessageReader(parse(messageDefinition(type), { ros2: true }));
    independent.readMessage(bytes);
    expect(independent.lastReadByteLength()).toBe(bytes.length);
  },
);

it('reads a ROS 1 CustomMsg, and spaces its points out for CDR', () => {
  const head =
    '01000000' +
    '02000000' +
    '03000000' +
    '0100000066' +
    '0400000000000000' +
    '02000000' +
    '05' +
    '000000' +
    '02000000';
  const message = decodeRos1(
    'livox_ros_driver/msg/CustomMsg',
    Buffer.from(head + 'aa'.repeat(19) + 'bb'.repeat(19), 'hex'),
  );
  expect(message).toMatchObject({
    header: { stamp: { sec: 2, nanosec: 3 }, frame_id: 'f' },
    timebase: 4n,
    point_step: 19,
  });
  const { points } = decodeCdr('livox_ros_driver/msg/CustomMsg', encodeCdr('livox_ros_driver/msg/CustomMsg', message));
  expect(Buffer.from(points).toString('hex')).toBe('aa'.repeat(19) + '00' + 'bb'.repeat(19));
});

it.each(['sensor_msgs/msg/PointCloud2', 'livox_ros_driver2/msg/CustomMsg', 'tf2_msgs/msg/TFMessage'])(
  'never makes more of a damaged %s than its bytes hold',
  (type) => {
    const sound = encodeCdr(type, MESSAGES[type]);
    const edit = fc.tuple(fc.nat(sound.length - 4), fc.constantFrom(0xffffffff, 0x7fffffff, 0x0fffffff, 1e6, 300));
    const bounded = ([at, value], decode) => {
      const bytes = Buffer.concat([sound, Buffer.alloc(10_000)]).subarray(0, sound.length);
      bytes.writeUInt32LE(value, at);
      let message;
      try {
        message = decode(type, bytes);
      } catch {
        return true;
      }
      return ['data', 'points', 'fields', 'transforms'].every((list) => (message[list]?.length ?? 0) <= bytes.length);
    };
    fc.assert(fc.property(edit, fc.constantFrom(decodeCdr, decodeRos1), bounded), { seed: 3, numRuns: 400 });
  },
);
