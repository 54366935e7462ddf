import { addSeconds, fromNanoseconds, type LivoxCloud, type PointCloud2 } from '@rigcal/messages';
import { round } from '../math';
import { DATATYPES, type Field, type Layout } from './drivers';
import { hasReturn, type Sweep } from './sweep';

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

type PublishedCloud =
  | { readonly type: 'sensor_msgs/msg/PointCloud2'; readonly message: PointCloud2 }
  | { readonly type: 'livox_ros_driver2/msg/CustomMsg'; readonly message: LivoxCloud };

function writePositions(
  view: DataView,
  { step, missing, custom }: Layout,
  order: Uint32Array,
  { points }: Sweep,
): void {
  for (let slot = 0, at = custom ? 4 : 0; slot < order.length; slot++, at += step) {
    const ray = order[slot];
    const returned = missing === 'left-out' || hasReturn(points, ray);
    for (let k = 0; k < 3; k++) view.setFloat32(at + 4 * k, returned ? points[4 * ray + k] : missing, true);
  }
}

export function publishCloud(sweep: Sweep, frame: string, layout: Layout): PublishedCloud {
  const { step, fields, rows, missing, stampAtEnd } = layout;
  const order = storageOrder(sweep, layout);
  const data = new Uint8Array(step * order.length);
  const view = new DataView(data.buffer);
  const lead = stampAtEnd ? sweep.points[sweep.points.length - 1] : 0;
  writePositions(view, layout, order, sweep);
  for (const field of fields) writeField(view, step, order, sweep, field, lead);

  const header = { stamp: fromNanoseconds(addSeconds(sweep.stamp, lead)), frame_id: frame };
  if (layout.custom) {
    const message = {
      header,
      timebase: sweep.stamp,
      point_num: order.length,
      lidar_id: 0,
      point_step: step,
      points: data,
    };
    return { type: 'livox_ros_driver2/msg/CustomMsg', message };
  }
  const height = { beams: sweep.beams, firings: sweep.columns, one: 1 }[rows];
  const message = {
    header,
    height,
    width: order.length / height,
    fields: [...XYZ, ...fields.map(([name, type, offset]) => ({ name, offset, datatype: DATATYPES[type], count: 1 }))],
    is_bigendian: false,
    point_step: step,
    row_step: data.length / height,
    data,
    is_dense: missing === 0 || missing === 'left-out',
  };
  return { type: 'sensor_msgs/msg/PointCloud2', message };
}
