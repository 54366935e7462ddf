import {
  addSeconds,
  cloudLayout,
  InputError,
  measuredScan,
  readReturns,
  ReturnsScratch,
  toNanoseconds,
  type CloudLayout,
  type FieldChoice,
  type PointCloud2,
  type Scan,
} from '@rigcal/messages';
import { assignTimes } from './inferred-times';
import type { LidarSurvey } from './survey';

/** All that decoding needs to know of a LiDAR. It never changes once its survey is made. */
export interface Recipe {
  readonly survey: LidarSurvey;
  readonly fields: FieldChoice;
  readonly maxPoints: number;
}

/** A scan, or why such clouds are left out. */
export type Decoded = Scan | string;

export const NO_RETURNS = 'they hold no valid return';

const scratch = new ReturnsScratch();

/** Differs from cloud to cloud, and depends on nothing but the cloud. */
export const seedOf = (stamp: bigint): number => Number(BigInt.asIntN(32, stamp ^ (stamp >> 29n)));

/** A string says what is wrong with it. */
export function layoutOf(cloud: PointCloud2, fields: FieldChoice): CloudLayout | string {
  try {
    return cloudLayout(cloud, fields);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

export function decodeCloud({ cloud, survey, fields, maxPoints }: Recipe & { readonly cloud: PointCloud2 }): Decoded {
  const { timing, stampDelay, beams } = survey;
  const layout = layoutOf(cloud, fields);
  if (typeof layout === 'string') return layout;
  if (timing.kind === 'measured' && layout.time?.name !== timing.field) return 'their fields changed';

  const stamp = toNanoseconds(cloud.header.stamp);
  // With a row for each beam, columns give the order of firing, in which other drivers send the same returns.
  const byColumns = timing.kind === 'measured' && layout.height > 1 && layout.width > layout.height;
  const returns = readReturns(layout, { maxPoints, seed: seedOf(stamp), byColumns, scratch });
  if (returns.beams.length === 0) return NO_RETURNS;
  const { indices } = returns;
  const { width } = layout;
  if (beams === 'rows') for (let i = 0; i < indices.length; i++) returns.beams[i] = indices[i] / width;
  if (beams === 'columns') for (let i = 0; i < indices.length; i++) returns.beams[i] = indices[i] % width;

  const start = addSeconds(stamp, -stampDelay);
  if (timing.kind === 'inferred') assignTimes(layout, returns, timing.order, timing.period);
  if (timing.kind !== 'measured') return { stamp: start, points: returns.points, beams: returns.beams };
  const scan = measuredScan(start, returns, timing.convention);
  return scan.beams.length > 0 ? scan : 'their point times are not numbers';
}
