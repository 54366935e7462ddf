import type { Topic } from '@rigcal/graph';
import type { TypeName } from '@rigcal/messages';

/** A sensor's name made valid as one token of a ROS topic name. */
export const topicToken = (sensor: string): string =>
  sensor
    .replace(/[^A-Za-z0-9]+/g, '_')
    .replace(/^_|_$/g, '')
    .replace(/^(?=\d|$)/, 'sensor_');

/** One topic for each sensor. */
export interface TopicFamily<Type extends TypeName> {
  readonly type: Type;
  of(sensor: string): Topic<Type>;
  /** The sensor's token, if the topic belongs to the family. */
  tokenIn(topic: string): string | undefined;
}

function family<Type extends TypeName>(pattern: string, type: Type, latched?: number): TopicFamily<Type> {
  const matcher = new RegExp(`^${pattern.replace('*', '(\\w+)')}$`);
  return {
    type,
    of: (sensor) => ({ name: pattern.replace('*', topicToken(sensor)), type, latched }),
    tokenIn: (topic) => matcher.exec(topic)?.[1],
  };
}

/** Relative names lie under the nodes' namespace, /rigcal. */
export const topics = {
  points: family('*/points', 'sensor_msgs/msg/PointCloud2'),
  imu: family('*/imu', 'sensor_msgs/msg/Imu'),
  odometry: family('*/odometry', 'nav_msgs/msg/Odometry'),
  sweep: family('*/sweep', 'nav_msgs/msg/Path'),
  estimate: family('calibration/*/estimate', 'std_msgs/msg/String', 1),
  pose: family('calibration/*/pose', 'geometry_msgs/msg/PoseWithCovarianceStamped', 1),
  timeOffset: family('calibration/*/time_offset', 'std_msgs/msg/Float64', 1),
  view: family('calibration/*/view', 'sensor_msgs/msg/PointCloud2', 1),
  trajectory: { name: 'trajectory', type: 'nav_msgs/msg/Path', latched: 1 },
  result: { name: 'calibration/result', type: 'std_msgs/msg/String', latched: 1 },
  rig: { name: 'rig', type: 'std_msgs/msg/String', latched: 1 },
  events: { name: 'events', type: 'std_msgs/msg/String', latched: 100 },
  diagnostics: { name: '/diagnostics', type: 'diagnostic_msgs/msg/DiagnosticArray' },
  clock: { name: '/clock', type: 'rosgraph_msgs/msg/Clock' },
  tfStatic: { name: '/tf_static', type: 'tf2_msgs/msg/TFMessage', latched: 100 },
} as const;

/** The fixed frame of a LiDAR's odometry: where it was at its first scan. */
export const odometryFrame = (sensor: string): string => `${sensor}_odom`;
