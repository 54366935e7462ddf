import type { CloudLayout } from './cloud-layout';
import { readValue } from './point-fields';
import { pickIndices } from './thinning';

/** A cloud's valid returns in storage order, before their times are given a meaning. */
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

/** At most `maxPoints` slots of the cloud are looked at (all, if zero); `seed` decides which. */
export function readReturns(layout: CloudLayout, maxPoints = 0, seed = 0): Returns {
  const slots = layout.width * layout.height;
  const picked = maxPoints > 0 ? Math.min(slots, maxPoints) : slots;
  const indices = pickIndices(slots, picked, seed);
  const points = new Float32Array(4 * picked);
  const beams = new Uint16Array(picked);
  const times = new Float64Array(picked);
  const kept = gather(layout, { points, beams, times, indices });
  return {
    points: points.subarray(0, 4 * kept),
    beams: beams.subarray(0, kept),
    times: times.subarray(0, kept),
    indices: indices.subarray(0, kept),
  };
}

function gather(layout: CloudLayout, { points, beams, times, indices }: Returns): number {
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
    if (timeType !== 0) times[kept] = readValue(view, at + timeAt, timeType, little);
    if (beamType !== 0) beams[kept] = readValue(view, at + beamAt, beamType, little);
    indices[kept++] = index;
  }
  return kept;
}
