import { toRpy } from '@rigcal/geometry';
import { escapeMarkup } from '../html/markup';
import type { Joint } from './joints';
import { decimal, indented, yamlComments, yamlText } from './text';

/** The lines of a file that hangs the joints from one parent, under some opening remarks. */
export type TreeFormat = (parent: string, joints: readonly Joint[], remarks: readonly string[]) => string[];

/** Two dashes would end the comment. */
const xmlComments = (notes: readonly string[]) => notes.map((note) => `<!-- ${note.replace(/-(?=-)/g, '- ')} -->`);

function urdfJoint({ parent, child, T_parent_child: T, notes, inner }: Joint): string[] {
  const [xyz, rpy] = [T.translation, toRpy(T.rotation)].map((values) => values.map(decimal).join(' '));
  return [
    ...xmlComments(notes),
    `<link name="${escapeMarkup(child)}"/>`,
    `<joint name="${escapeMarkup(child)}_joint" type="fixed">`,
    `  <parent link="${escapeMarkup(parent)}"/>`,
    `  <child link="${escapeMarkup(child)}"/>`,
    `  <origin xyz="${xyz}" rpy="${rpy}"/>`,
    '</joint>',
    ...(inner ? urdfJoint(inner) : []),
  ];
}

export const urdf: TreeFormat = (parent, joints, remarks) => [
  '<?xml version="1.0" encoding="UTF-8"?>',
  ...xmlComments(remarks),
  '<robot name="rig">',
  ...indented([`<link name="${escapeMarkup(parent)}"/>`, ...joints.flatMap(urdfJoint)]),
  '</robot>',
];

/** Launch first expands $(...) and drops one level of backslashes, and then splits the words as a shell does. */
const launchWord = (text: string): string =>
  (/^[\w/.-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`).replace(/[\\$]/g, '\\$&');

function publisher({ parent, child, T_parent_child: T, notes }: Joint, index: number): string[] {
  const values = [...T.translation, ...T.rotation].map(decimal);
  const pose = ['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw'].map((flag, at) => `--${flag} ${values[at]}`).join(' ');
  return [
    ...yamlComments(notes),
    '- node:',
    '    pkg: tf2_ros',
    '    exec: static_transform_publisher',
    `    name: rigcal_transform_${index}`,
    `    args: ${yamlText(`--frame-id ${launchWord(parent)} --child-frame-id ${launchWord(child)} ${pose}`)}`,
  ];
}

export const staticTransforms: TreeFormat = (_parent, joints, remarks) => [
  ...yamlComments(remarks),
  'launch:',
  ...indented(joints.flatMap(publisher)),
];

function sensorKitEntry({ child, T_parent_child: T, notes }: Joint): string[] {
  const values = [...T.translation, ...toRpy(T.rotation)].map(decimal);
  const entries = ['x', 'y', 'z', 'roll', 'pitch', 'yaw'].map((key, at) => `${key}: ${values[at]}`);
  return [...yamlComments(notes), `${yamlText(child)}:`, ...indented(entries)];
}

export const autoware: TreeFormat = (parent, joints, remarks) => [
  ...yamlComments(remarks),
  `${yamlText(parent)}:`,
  ...indented(joints.flatMap(sensorKitEntry)),
];
