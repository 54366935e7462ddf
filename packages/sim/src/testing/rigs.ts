import { placed, spinning } from '..';

const rigOf = (sensor, rig) => ({
  seed: 3,
  duration: 2,
  scene: { kind: 'room' },
  motion: { kind: 'handheld' },
  sensors: [{ mount: placed([0.3, -0.2, 0.1], [20, -10, 50]), ...sensor }],
  ...rig,
});

/** A rig of one flawless LiDAR, named lidar. */
export const lidarRig = (lidar = {}, rig = {}) =>
  rigOf({ kind: 'lidar', frame: 'lidar', pattern: spinning(16, 90), rangeNoise: 0, ...lidar }, rig);

export const FLAWLESS = { noise: 0, bias: 0, walk: 0 };

/** A rig of one flawless IMU, named imu. */
export const imuRig = (imu = {}, rig = {}) =>
  rigOf({ kind: 'imu', frame: 'imu', gyro: FLAWLESS, accelerometer: FLAWLESS, ...imu }, rig);

export const returnsOf = ({ points, beams }) =>
  Array.from(beams, (beam, i) => ({ beam, point: [...points.subarray(4 * i, 4 * i + 3)], time: points[4 * i + 3] }));

export const rms = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
