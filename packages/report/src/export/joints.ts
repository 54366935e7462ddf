import type { Pose } from '@rigcal/geometry';
import { InputError } from '@rigcal/messages';
import { framesIn, guessFor, type Guess } from '../guess';
import { isUsable, relate, type Attached, type Member } from './members';

export interface Joint {
  readonly parent: string;
  readonly child: string;
  readonly T_parent_child: Pose;
  readonly notes: readonly string[];
  /** Where the child is a sensor's housing: the tree's own link from there to the sensor. */
  readonly inner?: Joint;
}

/** A frame and then its parents, up to the root. */
function lineage(tree: Guess, frame: string): string[] {
  const line = new Set<string>();
  for (let at: string | undefined = frame; at !== undefined && !line.has(at); at = tree.get(at)?.parent) line.add(at);
  return [...line];
}

function attach(tree: Guess, member: Member, frame: string): Attached {
  if (frame === member.tfFrame) return member;
  const known = framesIn(tree);
  const joined = known.includes(member.tfFrame) ? guessFor(tree, member.tfFrame, frame) : undefined;
  if (joined) return { measured: member.measured, T_sensor_frame: joined.T_reference_sensor };
  const advice = known.length > 0 ? `its frames are ${known.slice(0, 20).join(', ')}` : 'give a URDF with --tree';
  throw new InputError(`the TF tree does not join ${frame} to ${member.tfFrame}; ${advice}`);
}

/** The topmost frame below `parent` that carries this sensor and no other, as velodyne_base_link carries velodyne. */
function housingOf(tree: Guess, member: Member, members: readonly Member[], parent: string): string {
  const others = members.filter((other) => other !== member).map(({ tfFrame }) => tfFrame);
  const shared = [parent, ...others].flatMap((frame) => lineage(tree, frame));
  const line = lineage(tree, member.tfFrame);
  return line[line.findIndex((frame) => shared.includes(frame)) - 1] ?? member.tfFrame;
}

/** A joint from `parent` to each sensor. The tree's word is taken for where the parent is, and for each housing. */
export function jointsUnder(parent: string, members: readonly Member[], tree: Guess): Joint[] {
  const above = lineage(tree, parent).flatMap((frame) => members.filter(({ tfFrame }) => tfFrame === frame));
  const anchor = above.at(0) ?? members[0];
  if (!isUsable(anchor)) throw new InputError(`${parent} is fixed to ${anchor.frame}, which was not calibrated`);
  const base = attach(tree, anchor, parent);
  return members
    .filter((member) => isUsable(member) && member !== above[0])
    .map((member) => {
      const child = housingOf(tree, member, members, parent);
      const { T_a_b, poseCaveats } = relate(base, attach(tree, member, child), parent);
      const formerParent = tree.get(child)?.parent ?? parent;
      const notes = [
        ...(member === anchor ? ['Taken from the TF tree, not measured.'] : poseCaveats),
        ...(formerParent === parent ? [] : [`This replaces the joint from ${formerParent} to ${child}.`]),
      ];
      if (child === member.tfFrame) return { parent, child, T_parent_child: T_a_b, notes };
      const T_parent_child = relate(attach(tree, member, child), member, child).T_a_b;
      const inner = { parent: child, child: member.tfFrame, T_parent_child, notes: ['As in the TF tree.'] };
      return { parent, child, T_parent_child: T_a_b, notes: [...notes, `It carries ${member.tfFrame}.`], inner };
    });
}
