import { fromNanoseconds, toNanoseconds } from './conversions';
import { DATATYPES } from './point-fields';
import type { PointCloud2 } from './types';

/** One sweep of a LiDAR, free of its driver's layout. Every return is finite and not at the origin. */
export interface Scan {
  /** The start of the sweep on the sensor's clock, in nanoseconds. */
  readonly stamp: bigint;
  /** x, y, z and seconds since the stamp (never negative) of each return. */
  readonly points: Float32Array;
  /** The laser that made each return; all zero where the driver does not say. */
  readonly beams: Uint16Array;
}

const FIELD_NAMES = ['x', 'y', 'z', 'time', 'beam'];
const FIELDS = FIELD_NAMES.map((name, index) => ({ name, offset: 4 * index, datatype: DATATYPES.float32, count: 1 }));
const WORDS = FIELDS.length;

/** Scans that never left the process are handed back as they were, without unpacking. */
const packedFrom = new WeakMap<PointCloud2, Scan>();

function pack({ points, beams }: Scan): Uint8Array {
  const words = new Float32Array(beams.length * WORDS);
  for (let i = 0; i < beams.length; i++) {
    for (let k = 0; k < 4; k++) words[WORDS * i + k] = points[4 * i + k];
    words[WORDS * i + 4] = beams[i];
  }
  return new Uint8Array(words.buffer);
}

/** The message on `<sensor>/points`. Its bytes are laid out only if something reads them. */
export function toScanMessage(scan: Scan, frame: string): PointCloud2 {
  let data: Uint8Array | undefined;
  const message: PointCloud2 = {
    header: { stamp: fromNanoseconds(scan.stamp), frame_id: frame },
    height: 1,
    width: scan.beams.length,
    fields: FIELDS,
    is_bigendian: false,
    point_step: 4 * WORDS,
    row_step: 4 * WORDS * scan.beams.length,
    get data() {
      return (data ??= pack(scan));
    },
    is_dense: true,
  };
  packedFrom.set(message, scan);
  return message;
}

function unpack({ header, width, data }: PointCloud2): Scan {
  const words = new Float32Array(new Uint8Array(data).buffer);
  const scan = {
    stamp: toNanoseconds(header.stamp),
    points: new Float32Array(4 * width),
    beams: new Uint16Array(width),
  };
  for (let i = 0; i < width; i++) {
    for (let k = 0; k < 4; k++) scan.points[4 * i + k] = words[WORDS * i + k];
    scan.beams[i] = words[WORDS * i + 4];
  }
  return scan;
}

export const fromScanMessage = (message: PointCloud2): Scan => packedFrom.get(message) ?? unpack(message);
