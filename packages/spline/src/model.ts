import { MOUNT_UNKNOWNS, type Plane } from '@rigcal/compute';
import { nudgeCalibration, type Calibration } from '@rigcal/estimation';
import { addScaled, normalize, nudgeSpline, sum, tangents, type Spline } from '@rigcal/geometry';
import { imuUnknowns, nudgeImu, type ImuState } from './imu-state';

/** All the unknowns. The spline is T_world_reference. */
export interface Model {
  readonly spline: Spline;
  readonly imus: readonly ImuState[];
  /** The LiDARs other than the reference. */
  readonly lidars: readonly Calibration[];
  readonly planes: readonly Plane[];
}

export interface Step {
  /** Six numbers for each control, then each IMU's unknowns, then each LiDAR's. */
  readonly rig: Float64Array;
  /** Three numbers for each plane. */
  readonly planes: Float64Array;
}

export const controlUnknowns = ({ spline }: Model): number => 6 * spline.controls.length;

/** Sensors are numbered IMUs first. */
export const calibrations = ({ imus, lidars }: Model): Calibration[] => [
  ...imus.map(({ calibration }) => calibration),
  ...lidars,
];

/** Where a sensor's unknowns start in a step. Its calibration comes first among them. */
export const sensorColumn = (model: Model, sensor: number): number =>
  controlUnknowns(model) +
  sum([...model.imus.map(imuUnknowns), ...model.lidars.map(() => MOUNT_UNKNOWNS)].slice(0, sensor));

export const rigUnknowns = (model: Model): number => sensorColumn(model, Infinity);

function nudgePlane({ normal, centre, noise }: Plane, step: Float64Array, at: number): Plane {
  const [first, second] = tangents(normal);
  return {
    normal: normalize(addScaled(addScaled(normal, first, step[at]), second, step[at + 1])),
    centre: addScaled(centre, normal, step[at + 2]),
    noise,
  };
}

export const nudgeModel = (model: Model, { rig, planes }: Step): Model => ({
  spline: nudgeSpline(model.spline, rig),
  imus: model.imus.map((state, imu) => nudgeImu(state, rig.subarray(sensorColumn(model, imu)))),
  lidars: model.lidars.map((calibration, lidar) =>
    nudgeCalibration(calibration, rig.subarray(sensorColumn(model, model.imus.length + lidar))),
  ),
  planes: model.planes.map((plane, index) => nudgePlane(plane, planes, 3 * index)),
});
