import type { CloudLayout } from './cloud-layout';
import { DATATYPE_BYTES, DATATYPES, readValue } from './point-fields';
import { pickIndices } from './thinning';

/** A cloud's valid returns, before their times are given a meaning. */
export interface Returns {
  /** x, y, z, and a fourth value left at zero for the time. */
  readonly points: Float32Array;
  readonly beams: Uint16Array;
  /** The time field as it stands. Zero where there is none. */
  readonly times: Float64Array;
  /** row · width + column */
  readonly indices: Int32Array;
}

/** Squared ranges between which a return is real. Drivers mark a missing one with zeros, NaN or infinity. */
const NEAREST = 1e-12;
const FARTHEST = 1e30;

/** Room for the times and indices of one cloud after another. */
export class ReturnsScratch {
  times = new Float64Array(0);
  indices = new Int32Array(0);

  reserve(count: number): this {
    if (count > this.times.length) [this.times, this.indices] = [new Float64Array(count), new Int32Array(count)];
    return this;
  }
}

export interface ReadOptions {
  /** At most this many slots of the cloud are looked at; all, if zero. `seed` decides which. */
  readonly maxPoints?: number;
  readonly seed?: number;
  /** Read column by column, unless the cloud is thinned: those are too large to read against the grain. */
  readonly byColumns?: boolean;
  readonly scratch?: ReturnsScratch;
}

function transpose(indices: Int32Array, { width, height }: CloudLayout): void {
  for (let column = 0, k = 0; column < width; column++) {
    for (let row = 0; row < height; row++) indices[k++] = row * width + column;
  }
}

export function readReturns(layout: CloudLayout, options: ReadOptions = {}): Returns {
  const { maxPoints = 0, seed = 0, byColumns = false, scratch = new ReturnsScratch() } = options;
  const slots = layout.width * layout.height;
  const picked = maxPoints > 0 ? Math.min(slots, maxPoints) : slots;
  const indices = pickIndices(scratch.reserve(picked).indices.subarray(0, picked), slots, seed);
  if (byColumns && picked === slots) transpose(indices, layout);
  const points = new Float32Array(4 * picked);
  const beams = new Uint16Array(picked);
  const { times } = scratch;
  const kept = (isUsual(layout) ? gatherUsual : gatherAny)(layout, { points, beams, times, indices });
  return {
    points: points.subarray(0, 4 * kept),
    beams: beams.subarray(0, kept),
    times: times.subarray(0, kept),
    indices: indices.subarray(0, kept),
  };
}

function gatherAny(layout: CloudLayout, { points, beams, times, indices }: Returns): number {
  const { view, little, width, pointStep, rowStep } = layout;
  const { offset: xAt, datatype: xType } = layout.x;
  const { offset: yAt, datatype: yType } = layout.y;
  const { offset: zAt, datatype: zType } = layout.z;
  const { offset: timeAt = 0, datatype: timeType = 0 } = layout.time ?? {};
  const { offset: beamAt = 0, datatype: beamType = 0 } = layout.beam ?? {};
  const padding = rowStep - width * pointStep;
  let kept = 0;
  for (let k = 0; k < indices.length; k++) {
    const index = indices[k];
    const at = index * pointStep + (padding === 0 ? 0 : ((index / width) | 0) * padding);
    const x = readValue(view, at + xAt, xType, little);
    const y = readValue(view, at + yAt, yType, little);
    const z = readValue(view, at + zAt, zType, little);
    const range = x * x + y * y + z * z;
    if (!(range > NEAREST && range < FARTHEST)) continue;
    points[4 * kept] = x;
    points[4 * kept + 1] = y;
    points[4 * kept + 2] = z;
    times[kept] = timeType === 0 ? 0 : readValue(view, at + timeAt, timeType, little);
    if (beamType !== 0) beams[kept] = readValue(view, at + beamAt, beamType, little);
    indices[kept++] = index;
  }
  return kept;
}

const { uint8, uint16, uint32, float32, float64 } = DATATYPES;

const isUsual = ({ little, x, y, z, time, beam, width, pointStep, rowStep }: CloudLayout): boolean =>
  little &&
  rowStep === width * pointStep &&
  [x, y, z].every(({ offset, datatype }, k) => datatype === float32 && offset === x.offset + 4 * k) &&
  [undefined, uint32, float32, float64].some((datatype) => datatype === time?.datatype) &&
  [undefined, uint8, uint16].some((datatype) => datatype === beam?.datatype);

/** The same for the layouts that drivers use, a third faster. */
function gatherUsual(
  { view, pointStep, x: first, time, beam }: CloudLayout,
  { points, beams, times, indices }: Returns,
): number {
  const xAt = first.offset | 0;
  const step = pointStep | 0;
  const timeAt = (time?.offset ?? 0) | 0;
  const beamAt = (beam?.offset ?? 0) | 0;
  const timeKind = [uint32, float32, float64].findIndex((datatype) => datatype === time?.datatype) | 0;
  const beamBytes = (beam ? DATATYPE_BYTES[beam.datatype] : 0) | 0;
  let kept = 0;
  for (let k = 0; k < indices.length; k++) {
    const index = indices[k];
    const at = index * step;
    const x = view.getFloat32(at + xAt, true);
    const y = view.getFloat32(at + xAt + 4, true);
    const z = view.getFloat32(at + xAt + 8, true);
    const range = x * x + y * y + z * z;
    if (!(range > NEAREST && range < FARTHEST)) continue;
    points[4 * kept] = x;
    points[4 * kept + 1] = y;
    points[4 * kept + 2] = z;
    if (timeKind === 0) times[kept] = view.getUint32(at + timeAt, true);
    else if (timeKind === 1) times[kept] = view.getFloat32(at + timeAt, true);
    else times[kept] = timeKind === 2 ? view.getFloat64(at + timeAt, true) : 0;
    if (beamBytes === 2) beams[kept] = view.getUint16(at + beamAt, true);
    else if (beamBytes === 1) beams[kept] = view.getUint8(at + beamAt);
    indices[kept++] = index;
  }
  return kept;
}
