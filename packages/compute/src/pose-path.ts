import type { Pose } from '@rigcal/geometry';

export const POSE_STRIDE = 8;

/**
 * Two or more poses at even times. Between them, and beyond the ends, translations and quaternions are blended
 * linearly, and the quaternion is then normalised.
 */
export interface PosePath {
  readonly start: number;
  readonly step: number;
  /** For each pose x, y, z, a spare, and a quaternion in the same hemisphere as the one before. */
  readonly poses: Float64Array;
}

export function posePath(start: number, step: number, poses: readonly Pose[]): PosePath {
  const packed = new Float64Array(POSE_STRIDE * poses.length);
  poses.forEach(({ translation, rotation }, index) => {
    const at = POSE_STRIDE * index;
    let agreement = 0;
    for (let k = 0; k < 4 && index > 0; k++) agreement += rotation[k] * packed[at - 4 + k];
    packed.set(translation, at);
    for (let k = 0; k < 4; k++) packed[at + 4 + k] = agreement < 0 ? -rotation[k] : rotation[k];
  });
  return { start, step, poses: packed };
}

export const stillPath = (pose: Pose): PosePath => posePath(0, 1e6, [pose, pose]);

/** Samples a motion so that the path covers `from` to `to`. */
export function samplePath(from: number, to: number, step: number, poseAt: (time: number) => Pose): PosePath {
  const length = Math.max(1, Math.ceil((to - from) / step)) + 1;
  return posePath(
    from,
    step,
    Array.from({ length }, (_, index) => poseAt(from + index * step)),
  );
}
