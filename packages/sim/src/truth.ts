import { between, minus, product, toRotationVector, undo, type Pose } from './math';
import type { Sensor } from './sensor';

/** What a perfect calibration would report for one sensor, at the end of the recording. */
export interface SensorTruth {
  readonly frame: string;
  readonly kind: 'lidar' | 'imu';
  readonly T_reference_sensor: Pose;
  /** t_reference = t_sensor + time_offset */
  readonly time_offset: number;
  readonly time_drift: number;
}

export interface Truth {
  readonly reference_frame: string;
  /** Every sensor but the reference. */
  readonly sensors: readonly SensorTruth[];
}

export const truthOf = (sensors: readonly Sensor[], reference: Sensor): Truth => ({
  reference_frame: reference.name,
  sensors: sensors
    .filter((sensor) => sensor !== reference)
    .map((sensor) => ({
      frame: sensor.name,
      kind: sensor.spec.kind,
      T_reference_sensor: between(reference.mountAt(sensor.rig.duration), sensor.mountAt(sensor.rig.duration)),
      time_offset: Number(sensor.clock.offsetNs - reference.clock.offsetNs) / 1e9,
      time_drift: sensor.clock.drift - reference.clock.drift,
    })),
});

type Calibration = Pick<SensorTruth, 'T_reference_sensor' | 'time_offset'>;

/** x, y, z, roll, pitch, yaw and time: t_est − t_true and Log(R_est · R_trueᵀ), on the reference's axes. */
export const errorsOf = (estimate: Calibration, truth: Calibration): number[] => [
  ...minus(estimate.T_reference_sensor.translation, truth.T_reference_sensor.translation),
  ...toRotationVector(product(estimate.T_reference_sensor.rotation, undo(truth.T_reference_sensor.rotation))),
  estimate.time_offset - truth.time_offset,
];
