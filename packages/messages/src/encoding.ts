import type * as Ros1 from '@foxglove/rosmsg-serialization';
import type * as Ros2 from '@foxglove/rosmsg2-serialization';
import { definitionsOf, LIVOX_HEAD, loadLibrary, withDependencies, type Definition, type Dialect } from './definitions';
import {
  isLivoxType,
  joinLivox,
  LIVOX_CDR_STEP,
  LIVOX_POINT_BYTES,
  livoxBytes,
  restrideLivox,
  type LivoxHead,
} from './livox';
import type { LivoxCloud, MessageTypes, TypeName } from './types';

function wireDefinitions(type: TypeName, dialect: Dialect): Definition[] {
  if (!isLivoxType(type)) return definitionsOf(type, dialect);
  return withDependencies({ definitions: [...LIVOX_HEAD, { type: 'uint32', name: 'length' }] }, dialect);
}

function perType<Codec>(create: (type: TypeName) => Codec): (type: TypeName) => Codec {
  const codecs: Partial<Record<TypeName, Codec>> = {};
  return (type) => (codecs[type] ??= create(type));
}

const retyped = (all: readonly Definition[], type: string, change: object): Definition[] =>
  all.map(({ name, definitions }) => ({
    name,
    definitions: definitions.map((field) => (field.type === type ? { ...field, ...change } : field)),
  }));

/** The library's writer counts a string's characters instead of its bytes, and so cuts any that is not ASCII. */
function withStringsAsBytes(value: unknown): unknown {
  if (typeof value === 'string') return Buffer.from(`${value}\0`);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map(withStringsAsBytes);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withStringsAsBytes(inner)]));
}

const ros2 = () => loadLibrary('@foxglove/rosmsg2-serialization') as typeof Ros2;
const cdrWriter = perType((type) => {
  const definitions = retyped(wireDefinitions(type, 'ros2humble'), 'string', { type: 'uint8', isArray: true });
  return new (ros2().MessageWriter)(definitions);
});
const cdrReader = perType((type) => new (ros2().MessageReader)(wireDefinitions(type, 'ros2humble')));

/** ROS 1's time is read as ROS 2's, which has the same bytes, so that both give the same messages. */
const ros1Reader = perType((type) => {
  const time = {
    name: 'builtin_interfaces/Time',
    definitions: ['sec', 'nanosec'].map((name) => ({ type: 'uint32', name })),
  };
  const definitions = retyped(wireDefinitions(type, 'ros1'), 'time', { type: time.name, isComplex: true });
  return new (loadLibrary('@foxglove/rosmsg-serialization') as typeof Ros1).MessageReader([...definitions, time]);
});

export function encodeCdr<Type extends TypeName>(type: Type, message: MessageTypes[Type]): Uint8Array {
  if (!isLivoxType(type)) return cdrWriter(type).writeMessage(withStringsAsBytes(message));
  const cloud = message as LivoxCloud;
  const head = cdrWriter(type).writeMessage(
    withStringsAsBytes({ ...cloud, rsvd: new Uint8Array(3), length: cloud.point_num }),
  );
  return Buffer.concat([head, restrideLivox(cloud, LIVOX_CDR_STEP)]);
}

/** A cloud's points remain a view of `bytes`. */
export function decodeCdr<Type extends TypeName>(type: Type, bytes: Uint8Array): MessageTypes[Type] {
  const reader = cdrReader(type);
  if (!isLivoxType(type)) return reader.readMessage(bytes);
  const head = reader.readMessage<LivoxHead>(bytes);
  return joinLivox(head, bytes.subarray(reader.lastReadByteLength()), LIVOX_CDR_STEP) as MessageTypes[Type];
}

export function decodeRos1<Type extends TypeName>(type: Type, bytes: Uint8Array): MessageTypes[Type] {
  if (!isLivoxType(type)) return ros1Reader(type).readMessage(bytes);
  const head = ros1Reader(type).readMessage<LivoxHead>(bytes);
  const points = bytes.subarray(Math.max(0, bytes.length - livoxBytes(head.length, LIVOX_POINT_BYTES)));
  return joinLivox(head, points, LIVOX_POINT_BYTES) as MessageTypes[Type];
}
