import { createRequire } from 'node:module';
import type * as Rosmsg from '@foxglove/rosmsg';
import type * as Common from '@foxglove/rosmsg-msgs-common';
import type { TypeName } from './types';

export type Definition = ReturnType<typeof Rosmsg.parse>[number];
export type Dialect = 'ros1' | 'ros2humble';

/** Encoding is synchronous, and its libraries are too slow to load for commands that never use them. */
export const loadLibrary = createRequire(import.meta.url);

const field = (type: string, name: string, more = {}) => ({ type, name, isComplex: type.includes('/'), ...more });

/** What precedes a CustomMsg's points. */
export const LIVOX_HEAD = [
  field('std_msgs/Header', 'header'),
  field('uint64', 'timebase'),
  field('uint32', 'point_num'),
  field('uint8', 'lidar_id'),
  field('uint8', 'rsvd', { isArray: true, arrayLength: 3 }),
];

const LIVOX_POINT = [
  field('uint32', 'offset_time'),
  ...['x', 'y', 'z'].map((name) => field('float32', name)),
  ...['reflectivity', 'tag', 'line'].map((name) => field('uint8', name)),
];

function fieldsOf(name: string, dialect: Dialect): Definition['definitions'] {
  const [owner, kind] = name.split('/');
  if (kind === 'CustomPoint') return LIVOX_POINT;
  if (kind === 'CustomMsg') return [...LIVOX_HEAD, field(`${owner}/CustomPoint`, 'points', { isArray: true })];
  const common: Record<string, Definition> = (loadLibrary('@foxglove/rosmsg-msgs-common') as typeof Common)[dialect];
  // The library keeps ROS 1's `time` in its ROS 2 definitions, which other readers of a bag do not accept.
  return common[name].definitions.map((each) =>
    each.type === 'time' && dialect !== 'ros1' ? field('builtin_interfaces/Time', each.name) : each,
  );
}

/** A definition followed by all that it uses. */
export function withDependencies(root: Definition, dialect: Dialect): Definition[] {
  const all = [root];
  for (const { definitions } of all) {
    for (const { isComplex, type } of definitions) {
      const isNew = isComplex && !all.some(({ name }) => name === type);
      if (isNew) all.push({ name: type, definitions: fieldsOf(type, dialect) });
    }
  }
  return all;
}

export function definitionsOf(type: TypeName, dialect: Dialect): Definition[] {
  const name = type.replace('/msg/', '/');
  return withDependencies({ name, definitions: fieldsOf(name, dialect) }, dialect);
}

/** The `ros2msg` text that MCAP files carry as a schema. */
export const messageDefinition = (type: TypeName): string =>
  (loadLibrary('@foxglove/rosmsg') as typeof Rosmsg).stringify(definitionsOf(type, 'ros2humble'));
