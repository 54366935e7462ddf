import { AXES } from '@rigcal/evidence';
import { DEGREE, fromRpy, nearestRotation, scale, toMatrix, type Pose, type Quat } from '@rigcal/geometry';
import { InputError } from '@rigcal/messages';
import { isMapping, validate, type YamlFile } from '@rigcal/user-yaml';
import { z } from 'zod';
import { asRotation, bareFrame, type Guess, type GuessLink } from './guess';

const three = z.tuple([z.number(), z.number(), z.number()], 'expected three numbers, as [1, 2, 3]');
const name = z
  .union([z.string(), z.number()], 'expected the name of a frame')
  .transform((text) => bareFrame(String(text)));

const entrySchema = z.strictObject(
  {
    parent: name.optional(),
    xyz: three.optional(),
    rpy_deg: three.optional(),
    rpy: three.optional(),
    quaternion: z.tuple([z.number(), z.number(), z.number(), z.number()], 'expected [x, y, z, w]').optional(),
    matrix: z.array(z.union([z.number(), z.array(z.number())], 'expected rows of numbers')).optional(),
    time_offset: z.number().optional(),
    fixed: z.array(z.enum(AXES)).optional(),
  },
  'expected xyz and rpy_deg under it',
);
type Entry = z.infer<typeof entrySchema>;

const framesSchema = z.record(z.string(), entrySchema);
const listSchema = z.strictObject({ parent: name.optional(), frames: framesSchema });

/** Enough for a rotation rounded to two digits or scaled by a sloppy optimiser, too little for a wrong matrix. */
const MATRIX_SLACK = 0.05;

function matrixPose(m: readonly number[], frame: string): Pose {
  const lastRow = m.length === 12 ? [0, 0, 0, 1] : m.slice(12);
  if (lastRow.length !== 4 || lastRow.some((value, k) => Math.abs(value - (k === 3 ? 1 : 0)) > 1e-6)) {
    throw new InputError(
      `${frame}: matrix must have rows of four, with the translation last in each and 0 0 0 1 below`,
    );
  }
  const given = [0, 4, 8].flatMap((row) => m.slice(row, row + 3));
  const rotation = given.every((value) => Math.abs(value) < 2) && nearestRotation(given);
  if (!rotation || toMatrix(rotation).some((value, k) => Math.abs(value - given[k]) > MATRIX_SLACK)) {
    throw new InputError(`${frame}: matrix holds no rotation: it is mirrored, scaled or mistyped`);
  }
  return { translation: [m[3], m[7], m[11]], rotation };
}

function rotationOf({ rpy_deg, rpy, quaternion }: Entry, frame: string): Quat {
  if (rpy_deg) return fromRpy(scale(rpy_deg, DEGREE));
  if (rpy?.some((angle) => Math.abs(angle) > 2 * Math.PI + 0.01)) {
    throw new InputError(`${frame}: rpy is in radians, but [${rpy.join(', ')}] looks like degrees: write rpy_deg`);
  }
  const rotation = rpy ? fromRpy(rpy) : quaternion && asRotation(quaternion);
  if (!rotation) throw new InputError(`${frame}: quaternion is not of unit length`);
  return rotation;
}

function poseOf(entry: Entry, frame: string): Pose {
  const { xyz, matrix } = entry;
  const rotations = [entry.rpy_deg, entry.rpy, entry.quaternion, matrix].filter(Boolean).length;
  if (rotations === 1 && matrix && !xyz) return matrixPose(matrix.flat(), frame);
  if (rotations === 1 && xyz && !matrix) return { translation: xyz, rotation: rotationOf(entry, frame) };
  throw new InputError(`${frame}: give xyz with one of rpy_deg, rpy (radians) and quaternion, or a matrix alone`);
}

/** A map from each frame to its mount, alone or under `frames` beside a `parent` for all. */
export function guessFromYaml({ content, locate }: YamlFile): Guess {
  const { frames, parent } =
    isMapping(content) && 'frames' in content
      ? validate(listSchema, content, locate)
      : { frames: validate(framesSchema, content, locate), parent: undefined };
  const links = Object.entries(frames).map(([frame, entry]): [string, GuessLink] => {
    const { time_offset, fixed } = entry;
    return [
      bareFrame(frame),
      { parent: entry.parent ?? parent, T_parent_frame: poseOf(entry, frame), time_offset, fixed },
    ];
  });
  return new Map(links);
}
