import type { Compute } from '@rigcal/compute';
import { compose, invert, norm, poseError, range, vec3At, type Pose } from '@rigcal/geometry';
import { placed, simulate, spinning, type LidarSpec, type RigSpec } from '@rigcal/sim';
import { Odometry } from '../odometry';
import type { Sweep, SweepMotion } from '../sweep';

export interface KnownSweep extends Sweep {
  /** T_first_sensor at its start. */
  readonly truth: Pose;
}

/** The sweeps of a small spinning LiDAR, by default carried about a room. */
export function sweepsOf(rig: Partial<RigSpec>, lidar: Partial<LidarSpec> = {}): KnownSweep[] {
  const simulation = simulate({
    seed: 1,
    duration: 1.2,
    scene: { kind: 'room' },
    motion: { kind: 'handheld', pace: 0.7 },
    sensors: [{ kind: 'lidar', frame: 'lidar', pattern: spinning(24, 120, -30), mount: placed([0, 0, 0.3]), ...lidar }],
    ...rig,
  });
  const scans = [...simulation.scans('lidar')];
  const T_first_world = invert(simulation.poseAt(scans[0].stamp));
  return scans.map(({ stamp, points }) => ({
    start: Number(stamp - scans[0].stamp) / 1e9,
    points,
    truth: compose(T_first_world, simulation.poseAt(stamp)),
  }));
}

export async function follow(
  compute: Compute,
  sweeps: readonly Sweep[],
  timesInferred = false,
): Promise<SweepMotion[]> {
  using odometry = new Odometry(compute, timesInferred);
  const motions = [];
  for (const sweep of sweeps) motions.push(...(await odometry.add(sweep)));
  return [...motions, ...(await odometry.finish())];
}

/** How far the motion between two sweeps is from the truth, in metres and radians. */
export function driftOf(
  motions: readonly SweepMotion[],
  sweeps: readonly KnownSweep[],
  from = 0,
  to = sweeps.length - 1,
) {
  const between = (first: Pose, last: Pose) => compose(invert(first), last);
  const error = poseError(between(motions[from].pose, motions[to].pose), between(sweeps[from].truth, sweeps[to].truth));
  return { distance: norm(vec3At(error)), angle: norm(vec3At(error, 3)) };
}

export const positionStd = ({ poseCovariance: c }: SweepMotion): number => Math.sqrt(c[0] + c[7] + c[14]);

export function withPoints(
  sweep: KnownSweep,
  keep: (x: number, y: number, z: number, index: number) => boolean,
): KnownSweep {
  const { points } = sweep;
  const kept = range(points.length / 4).map((index) => keep(...vec3At(points, 4 * index), index));
  return { ...sweep, points: points.filter((_, at) => kept[at >> 2]) };
}
