/** sensor_msgs/PointField's codes. Recent ROS 2 releases add the last two. */
export const DATATYPES = {
  int8: 1,
  uint8: 2,
  int16: 3,
  uint16: 4,
  int32: 5,
  uint32: 6,
  float32: 7,
  float64: 8,
  int64: 9,
  uint64: 10,
} as const;

/** Bytes in one value, by datatype. */
export const DATATYPE_BYTES: readonly number[] = [NaN, 1, 1, 2, 2, 4, 4, 4, 8, 8, 8];

/** Small enough to be inlined in the decoding loop, with the datatypes that drivers use. */
export function readValue(view: DataView, at: number, datatype: number, little: boolean): number {
  if (datatype === 7) return view.getFloat32(at, little);
  if (datatype === 6) return view.getUint32(at, little);
  if (datatype === 8) return view.getFloat64(at, little);
  if (datatype === 4) return view.getUint16(at, little);
  return datatype === 2 ? view.getUint8(at) : readRareValue(view, at, datatype, little);
}

function readRareValue(view: DataView, at: number, datatype: number, little: boolean): number {
  if (datatype === DATATYPES.int8) return view.getInt8(at);
  if (datatype === DATATYPES.int16) return view.getInt16(at, little);
  if (datatype === DATATYPES.int32) return view.getInt32(at, little);
  return Number(datatype === DATATYPES.int64 ? view.getBigInt64(at, little) : view.getBigUint64(at, little));
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
