import type { Axis } from '@rigcal/evidence';
import { compose, IDENTITY, invert, normalizeQuat, type Pose, type Quat } from '@rigcal/geometry';
import { fromVector3, InputError, type TransformStamped } from '@rigcal/messages';

/** Where a frame is thought to sit on its parent. */
export interface GuessLink {
  /** Absent where the file names none: the reference, or a base common to all if the reference is listed too. */
  readonly parent?: string | undefined;
  readonly T_parent_frame: Pose;
  /** t_parent = t_frame + time_offset */
  readonly time_offset?: number | undefined;
  readonly fixed?: readonly Axis[] | undefined;
}

/** One or more trees of frames, by the name of each frame that has a parent. */
export type Guess = ReadonlyMap<string, GuessLink>;

interface SensorGuess {
  readonly T_reference_sensor: Pose;
  readonly time_offset: number;
  readonly fixed: Axis[];
}

/** A sensor's name, or the names it may go by, the most particular first. */
type FrameNames = string | readonly string[];

/** ROS 1 allowed a leading slash, which tf2 ignores. */
export const bareFrame = (frame: string): string => frame.replace(/^\/+/, '');

/** Every frame that a guess speaks of. */
export const framesIn = (guess: Guess): string[] => [
  ...new Set([...guess].flatMap(([frame, { parent }]) => (parent === undefined ? [frame] : [frame, parent]))),
];

export const withoutFixed = (guess: Guess): Guess =>
  new Map([...guess].map(([frame, link]) => [frame, { ...link, fixed: undefined }]));

/** Undefined if it is too far from unit length to be a rotation written with few digits. */
export const asRotation = (quaternion: Quat): Quat | undefined =>
  Math.abs(Math.hypot(...quaternion) - 1) < 0.05 ? normalizeQuat(quaternion) : undefined;

/** A later transform replaces an earlier one, as in tf2, which also ignores one that is no rigid motion. */
export function guessFromTransforms(transforms: readonly TransformStamped[]): Guess {
  const guess = new Map<string, GuessLink>();
  for (const { header, child_frame_id, transform } of transforms) {
    const { x, y, z, w } = transform.rotation;
    const [rotation, translation] = [asRotation([x, y, z, w]), fromVector3(transform.translation)];
    const [parent, frame] = [bareFrame(header.frame_id), bareFrame(child_frame_id)];
    if (!rotation || !translation.every(Number.isFinite) || parent === frame) continue;
    guess.set(frame, { parent, T_parent_frame: { translation, rotation } });
  }
  return guess;
}

interface Placement {
  readonly root: string | undefined;
  readonly T_root_frame: Pose;
  readonly time_offset: number;
}

/** Undefined if the frame's parents form a loop. */
function placeInTree(guess: Guess, frame: string): Placement | undefined {
  let placed: Placement = { root: frame, T_root_frame: IDENTITY, time_offset: 0 };
  for (let depth = 0; depth <= guess.size; depth++) {
    const link = placed.root === undefined ? undefined : guess.get(placed.root);
    if (!link) return placed;
    placed = {
      root: link.parent,
      T_root_frame: compose(link.T_parent_frame, placed.T_root_frame),
      time_offset: placed.time_offset + (link.time_offset ?? 0),
    };
  }
  return undefined;
}

export function refuseLoops(guess: Guess): Guess {
  const looped = [...guess.keys()].find((frame) => !placeInTree(guess, frame));
  if (looped === undefined) return guess;
  throw new InputError(`the parents of ${looped} form a loop`);
}

/** The sensor in the reference's frame and on its clock, or undefined if the guess does not join the two. */
export function guessFor(guess: Guess, reference: FrameNames, sensor: FrameNames): SensorGuess | undefined {
  const known = framesIn(guess);
  const [referenceFrame, sensorFrame] = [reference, sensor].map((names) =>
    [names]
      .flat()
      .map(bareFrame)
      .find((name) => known.includes(name)),
  );
  const placed = sensorFrame === undefined ? undefined : placeInTree(guess, sensorFrame);
  if (sensorFrame === undefined || !placed) return undefined;
  const fixed = [...(guess.get(sensorFrame)?.fixed ?? [])];
  const base = referenceFrame === undefined ? undefined : placeInTree(guess, referenceFrame);
  if (base && base.root === placed.root) {
    const T_reference_sensor = compose(invert(base.T_root_frame), placed.T_root_frame);
    return { T_reference_sensor, time_offset: placed.time_offset - base.time_offset, fixed };
  }
  if (placed.root !== undefined) return undefined;
  return { T_reference_sensor: placed.T_root_frame, time_offset: placed.time_offset, fixed };
}
