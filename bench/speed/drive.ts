import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { compose, invert, type Pose } from '@rigcal/geometry';
import { secondsBetween } from '@rigcal/messages';
import type { Sweep } from '@rigcal/odometry';
import { readCloud } from '@rigcal/recording';
import { simulate, type RigSpec } from '@rigcal/sim';

const PERIOD = 0.1;

/** One LiDAR's sweeps, whole and in memory. */
export interface Drive {
  readonly sweeps: readonly Sweep[];
  /** T_first_last, where it is known. */
  readonly end?: Pose;
}

export function simulatedDrive(spec: RigSpec): Drive {
  const simulation = simulate(spec);
  const scans = [...simulation.scans(simulation.truth.reference_frame)];
  const [first, last] = [scans[0].stamp, scans[scans.length - 1].stamp];
  return {
    sweeps: scans.map(({ stamp, points }) => ({ start: secondsBetween(first, stamp), points })),
    end: compose(invert(simulation.poseAt(first)), simulation.poseAt(last)),
  };
}

/** KITTI's LiDAR turns clockwise from the rear, ten times a second. */
export async function kittiDrive(drive: string): Promise<Drive> {
  const folder = join(drive, 'velodyne_points', 'data');
  const sweeps: Sweep[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const { points } = await readCloud(join(folder, name));
    for (let at = 0; at < points.length; at += 4) {
      points[at + 3] = (PERIOD * (Math.PI - Math.atan2(points[at + 1], points[at]))) / (2 * Math.PI);
    }
    sweeps.push({ start: PERIOD * sweeps.length, points });
  }
  return { sweeps };
}
