import { InputError } from './input-error';
import { DATATYPES } from './point-fields';
import type { LivoxCloud, PointCloud2, TypeName } from './types';

const LIVOX_TYPES = [
  'livox_ros_driver/msg/CustomMsg',
  'livox_ros_driver2/msg/CustomMsg',
  'livox_interfaces/msg/CustomMsg',
] as const satisfies TypeName[];

export const CLOUD_TYPES = ['sensor_msgs/msg/PointCloud2', ...LIVOX_TYPES] as const;

export type CloudMessage = PointCloud2 | LivoxCloud;

export const isLivoxType = (type: string): boolean => LIVOX_TYPES.some((each) => each === type);
export const isCloudType = (type: string): boolean => CLOUD_TYPES.some((each) => each === type);

export const LIVOX_POINT_BYTES = 19;
export const LIVOX_CDR_STEP = 20;

/** A CustomMsg as far as the length of its list of points. */
export type LivoxHead = Omit<LivoxCloud, 'points' | 'point_step'> & { readonly length: number };

export const livoxBytes = (count: number, step: number): number => Math.max(0, (count - 1) * step + LIVOX_POINT_BYTES);

export function joinLivox(head: LivoxHead, rest: Uint8Array, point_step: number): LivoxCloud {
  const { header, timebase, lidar_id, length } = head;
  const size = livoxBytes(length, point_step);
  if (size > rest.length) throw new InputError(`it lists ${length} points but holds only ${rest.length} bytes of them`);
  return { header, timebase, point_num: length, lidar_id, point_step, points: rest.subarray(0, size) };
}

export function restrideLivox({ points, point_num, point_step }: LivoxCloud, step: number): Uint8Array {
  const packed = new Uint8Array(livoxBytes(point_num, step));
  if (step === point_step) return points.subarray(0, packed.length);
  for (let i = 0; i < point_num; i++) {
    for (let k = 0; k < LIVOX_POINT_BYTES; k++) packed[i * step + k] = points[i * point_step + k];
  }
  return packed;
}

const FIELDS = (
  [
    ['offset_time', 0, DATATYPES.uint32],
    ['x', 4, DATATYPES.float32],
    ['y', 8, DATATYPES.float32],
    ['z', 12, DATATYPES.float32],
    ['tag', 17, DATATYPES.uint8],
    ['line', 18, DATATYPES.uint8],
  ] as const
).map(([name, offset, datatype]) => ({ name, offset, datatype, count: 1 }));

/** Either kind of cloud as a PointCloud2 over the same bytes. */
export function asPointCloud(cloud: CloudMessage): PointCloud2 {
  if (!('points' in cloud)) return cloud;
  const { header, point_num: width, point_step, points: data } = cloud;
  const shape = { height: 1, width, point_step, row_step: width * point_step };
  return { header, ...shape, fields: FIELDS, is_bigendian: false, data, is_dense: false };
}
