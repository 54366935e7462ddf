import { Clock } from './clock';
import type { Trajectory } from './kinematics';
import { chain, type Pose } from './math';
import { Random } from './random';
import type { RigSpec, SensorSpec } from './spec';

/** A sensor on the moving rig: where it is, and what its clock says. */
export class Sensor<Spec extends SensorSpec = SensorSpec> {
  readonly topic: string;
  /** Its frame or, where another sensor shares that, its topic. */
  readonly name: string;
  readonly clock: Clock;

  constructor(
    readonly spec: Spec,
    readonly rig: RigSpec,
    private readonly motion: Trajectory,
  ) {
    this.topic = spec.topic ?? `/${spec.frame}/${spec.kind === 'lidar' ? 'points' : 'data'}`;
    const shared = rig.sensors.filter(({ frame }) => frame === spec.frame).length > 1;
    this.name = shared ? this.topic.slice(1).replaceAll('/', '_') : spec.frame;
    this.clock = new Clock(spec.clock, rig.duration);
  }

  /** T_rig_sensor */
  mountAt(time: number): Pose {
    const { mount, knock } = this.spec;
    return knock && time >= knock.at ? chain(mount, knock.change) : mount;
  }

  /** T_world_sensor, had the mount always been what it is at `time`: a knock is a jump, with no rate of its own. */
  trajectoryAround(time: number): Trajectory {
    const mount = this.mountAt(time);
    return (at) => chain(this.motion(at), mount);
  }

  /** T_world_sensor */
  poseAt(time: number): Pose {
    return this.trajectoryAround(time)(time);
  }

  isSilentAt(time: number): boolean {
    return this.spec.gaps?.some(([from, to]) => time >= from && time < to) ?? false;
  }

  random(...purpose: readonly (string | number)[]): Random {
    return new Random(this.rig.seed, this.name, ...purpose);
  }
}
