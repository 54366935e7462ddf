import { InputError } from './input-error';
import { checkLimit } from './limits';
import { DATATYPE_BYTES, viewOf } from './point-fields';
import type { PointCloud2, PointField } from './types';

const TIME_FIELDS = ['t', 'time', 'timestamp', 'time_stamp', 'offset_time', 'time_offset', 'timestamps', 'stamp', 'ts'];
const BEAM_FIELDS = ['ring', 'line', 'channel', 'laser_id', 'laser_number', 'beam'];

/** Where a cloud's values lie. Every point it describes is within `view`. */
export interface CloudLayout {
  readonly view: DataView;
  readonly little: boolean;
  readonly width: number;
  readonly height: number;
  readonly pointStep: number;
  readonly rowStep: number;
  readonly x: PointField;
  readonly y: PointField;
  readonly z: PointField;
  readonly time: PointField | undefined;
  readonly beam: PointField | undefined;
}

export interface FieldChoice {
  readonly timeField?: string | undefined;
  readonly beamField?: string | undefined;
}

function findField({ fields, point_step }: PointCloud2, names: readonly string[]): PointField | undefined {
  const found = names
    .flatMap((name) => fields.filter((field) => field.name.toLowerCase() === name.toLowerCase()))
    .at(0);
  if (!found || found.offset + DATATYPE_BYTES[found.datatype] <= point_step) return found;
  throw new InputError(`its field ${found.name} (datatype ${found.datatype}) does not fit a ${point_step}-byte point`);
}

function requireField(cloud: PointCloud2, name: string): PointField {
  const found = findField(cloud, [name]);
  if (found) return found;
  throw new InputError(
    `it has no field ${name}, only: ${cloud.fields.map((field) => field.name).join(', ') || 'none'}`,
  );
}

function optionalField(cloud: PointCloud2, chosen: string | undefined, usual: string[]): PointField | undefined {
  if (chosen === 'none') return undefined;
  return chosen ? requireField(cloud, chosen) : findField(cloud, usual);
}

export function cloudLayout(cloud: PointCloud2, { timeField, beamField }: FieldChoice = {}): CloudLayout {
  const { width, height, point_step: pointStep, data } = cloud;
  checkLimit('pointsPerCloud', width * height, 'a cloud');
  const [x, y, z] = ['x', 'y', 'z'].map((name) => requireField(cloud, name));
  const time = optionalField(cloud, timeField, TIME_FIELDS);
  const beam = optionalField(cloud, beamField, BEAM_FIELDS);

  // Drivers leave row_step at zero or at the size of the whole cloud; it counts only where the data bears it out.
  const packedRow = width * pointStep;
  const padded = cloud.row_step > packedRow && (height - 1) * cloud.row_step + packedRow <= data.length;
  const rowStep = padded ? cloud.row_step : packedRow;
  const used = Math.max(
    ...[x, y, z, time, beam].map((each) => (each ? each.offset + DATATYPE_BYTES[each.datatype] : 0)),
  );
  if (width * height > 0 && (height - 1) * rowStep + packedRow - pointStep + used > data.length) {
    throw new InputError(`it claims ${width * height} points of ${pointStep} bytes but holds ${data.length} bytes`);
  }
  return { view: viewOf(data), little: !cloud.is_bigendian, width, height, pointStep, rowStep, x, y, z, time, beam };
}
