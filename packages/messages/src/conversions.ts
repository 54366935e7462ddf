import type { Pose, Vec3 } from '@rigcal/geometry';
import type { PoseMessage, Time, Vector3 } from './types';

const SECOND = 1_000_000_000n;

export const toNanoseconds = ({ sec, nanosec }: Time): bigint => BigInt(sec) * SECOND + BigInt(nanosec);

export function fromNanoseconds(stamp: bigint): Time {
  const nanosec = ((stamp % SECOND) + SECOND) % SECOND;
  return { sec: Number((stamp - nanosec) / SECOND), nanosec: Number(nanosec) };
}

export const secondsBetween = (from: bigint, to: bigint): number => Number(to - from) / 1e9;
export const addSeconds = (stamp: bigint, seconds: number): bigint => stamp + BigInt(Math.round(seconds * 1e9));

export const toVector3 = ([x, y, z]: Vec3): Vector3 => ({ x, y, z });
export const fromVector3 = ({ x, y, z }: Vector3): Vec3 => [x, y, z];

export const toPoseMessage = ({ translation, rotation: [x, y, z, w] }: Pose): PoseMessage => ({
  position: toVector3(translation),
  orientation: { x, y, z, w },
});

export const fromPoseMessage = ({ position, orientation: { x, y, z, w } }: PoseMessage): Pose => ({
  translation: fromVector3(position),
  rotation: [x, y, z, w],
});
