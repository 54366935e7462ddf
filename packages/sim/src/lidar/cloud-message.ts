import { addSeconds, fromNanoseconds, type PointCloud2 } from '@rigcal/messages';
import { round } from '../math';
import { DATATYPES, type Field, type Layout } from './drivers';
import { hasReturn, type Sweep } from './lidar';

const INTENSITY = 60;
const XYZ = ['x', 'y', 'z'].map((name, axis) => ({ name, offset: 4 * axis, datatype: DATATYPES.f32, count: 1 }));

/** The sweep's rays in the order that the driver stores them. */
function storageOrder({ beams, columns, points }: Sweep, { rows, missing }: Layout): Uint32Array {
  const order = new Uint32Array(beams * columns);
  let count = 0;
  for (let slot = 0; slot < order.length; slot++) {
    const ray = rows === 'beams' ? (slot % columns) * beams + ((slot / columns) | 0) : slot;
    if (missing !== 'left-out' || hasReturn(points, ray)) order[count++] = ray;
  }
  return order.subarray(0, count);
}

function writeField(view: DataView, step: number, order: Uint32Array, sweep: Sweep, field: Field, lead: number): void {
  const [, type, offset, meaning] = field;
  if (meaning === 'zero') return;
  const epoch = Number(sweep.stamp);
  const { points, beams } = sweep;
  for (let slot = 0, at = offset; slot < order.length; slot++, at += step) {
    const time = points[4 * order[slot] + 3];
    let value = INTENSITY;
    if (meaning === 'beam') value = order[slot] % beams;
    else if (meaning === 'seconds') value = time - lead;
    else if (meaning === 'nanoseconds') value = round((time - lead) * 1e9);
    else if (meaning === 'epoch-seconds') value = epoch / 1e9 + time;
    else if (meaning === 'epoch-nanoseconds') value = epoch + time * 1e9;

    if (type === 'u8') view.setUint8(at, value);
    else if (type === 'u16') view.setUint16(at, value, true);
    else if (type === 'u32') view.setUint32(at, value, true);
    else if (type === 'f32') view.setFloat32(at, value, true);
    else view.setFloat64(at, value, true);
  }
}

export function toCloudMessage(sweep: Sweep, frame: string, layout: Layout): PointCloud2 {
  const { step, fields, rows, missing, stampAtEnd } = layout;
  const { points } = sweep;
  const order = storageOrder(sweep, layout);
  const view = new DataView(new ArrayBuffer(step * order.length));
  for (let slot = 0; slot < order.length; slot++) {
    const ray = order[slot];
    const returned = missing === 'left-out' || hasReturn(points, ray);
    for (let k = 0; k < 3; k++) view.setFloat32(step * slot + 4 * k, returned ? points[4 * ray + k] : missing, true);
  }
  const lead = stampAtEnd ? points[points.length - 1] : 0;
  for (const field of fields) writeField(view, step, order, sweep, field, lead);

  const height = { beams: sweep.beams, firings: sweep.columns, one: 1 }[rows];
  return {
    header: { stamp: fromNanoseconds(addSeconds(sweep.stamp, lead)), frame_id: frame },
    height,
    width: order.length / height,
    fields: [...XYZ, ...fields.map(([name, type, offset]) => ({ name, offset, datatype: DATATYPES[type], count: 1 }))],
    is_bigendian: false,
    point_step: step,
    row_step: view.byteLength / height,
    data: new Uint8Array(view.buffer),
    is_dense: missing === 0 || missing === 'left-out',
  };
}
