import type { Plane } from '@rigcal/compute';
import { addScaled, normalize, nudgeSpline, tangents, type Spline } from '@rigcal/geometry';
import { imuUnknowns, nudgeImu, type ImuState } from './imu-state';

/** All the unknowns. The spline is T_world_reference. */
export interface Model {
  readonly spline: Spline;
  readonly imus: readonly ImuState[];
  readonly planes: readonly Plane[];
}

export interface Step {
  /** Six numbers for each control, then each IMU's unknowns. */
  readonly rig: Float64Array;
  /** Three numbers for each plane. */
  readonly planes: Float64Array;
}

export const controlUnknowns = ({ spline }: Model): number => 6 * spline.controls.length;

/** Where an IMU's unknowns start in a step, or past the last IMU, the step's length. */
export const imuColumn = (model: Model, imu: number): number =>
  model.imus.slice(0, imu).reduce((column, state) => column + imuUnknowns(state), controlUnknowns(model));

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
  imus: model.imus.map((state, imu) => nudgeImu(state, rig.subarray(imuColumn(model, imu)))),
  planes: model.planes.map((plane, index) => nudgePlane(plane, planes, 3 * index)),
});
