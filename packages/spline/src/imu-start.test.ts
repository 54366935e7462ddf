import { expect, it } from '@jest/globals';
import { timesWithin, trackThrough } from '@rigcal/estimation';
import { DEGREE, norm, rotationError } from '@rigcal/geometry';
import { placed, simulate, spinning } from '@rigcal/sim';
import { filterImu } from './imu-filter';
import { startImu } from './imu-start';

it.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'finds the heading of an IMU on a gentle drive over flat ground (seed %i)',
  (seed) => {
    const { truth, poseAt, imuSamples } = simulate({
      seed,
      duration: 12,
      scene: { kind: 'yard' },
      motion: { kind: 'rover', pace: 0.7 },
      sensors: [
        { kind: 'lidar', frame: 'lidar', pattern: spinning(1, 1), mount: placed([-0.5, -0.3, 0.9], [160, 20, 30]) },
        { kind: 'imu', frame: 'imu', mount: placed([0.5, 0.3, 0.7], [-150, 30, 45 * seed]) },
      ],
    });
    const raw = [...imuSamples('imu')];
    const secondsAt = (stamp) => Number(stamp - raw[0].stamp) / 1e9;
    const times = timesWithin({ from: 0, to: 11.9 }, 0.1);
    const track = trackThrough(
      times,
      times.map((time) => poseAt(raw[0].stamp + BigInt(Math.round(1e9 * time)))),
    );
    const { samples } = filterImu(
      raw.map(({ stamp, gyro: rate, accelerometer: force }) => ({ time: secondsAt(stamp), rate, force })),
    );

    const { start } = startImu(track, samples, { timeOffset: 0, fixed: [] });
    const error = rotationError(start.calibration.mount.rotation, truth.sensors[0].T_reference_sensor.rotation);
    expect(norm(error)).toBeLessThan(5 * DEGREE);
  },
);
