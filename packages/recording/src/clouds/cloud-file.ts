import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import {
  checkLimit,
  cloudLayout,
  DATATYPES,
  fromNanoseconds,
  inferTimeConvention,
  InputError,
  measuredScan,
  reading,
  readReturns,
  SAMPLED_POINTS,
  USUAL_PERIOD,
  type CloudLayout,
  type Scan,
  type TimeConvention,
} from '@rigcal/messages';
import { parsePcd } from './pcd';
import { parsePly } from './ply';
import { binaryTable, type CloudBody } from './table';

function parseKitti(file: Buffer): CloudBody {
  if (file.length % 16 !== 0) throw new InputError(`has ${file.length} bytes, but a KITTI scan has 16 to a point`);
  const columns = ['x', 'y', 'z', 'intensity'].map((name) => ({ name, datatype: DATATYPES.float32, count: 1 }));
  return binaryTable(columns, { width: file.length / 16, height: 1 }, file);
}

const PARSERS = new Map([
  ['.pcd', parsePcd],
  ['.ply', parsePly],
  ['.bin', parseKitti],
]);

export const isCloudFile = (path: string): boolean => PARSERS.has(extname(path).toLowerCase());

export const readCloudBody = (path: string): Promise<CloudBody> =>
  reading(path, async () => {
    checkLimit('blockBytes', (await stat(path)).size, 'the file');
    const parse = PARSERS.get(extname(path).toLowerCase());
    if (!parse) throw new InputError(`is not a cloud file: rigcal reads ${[...PARSERS.keys()].join(', ')}`);
    return parse(await readFile(path));
  });

const layoutOf = (body: CloudBody) => cloudLayout({ header: { stamp: fromNanoseconds(0n), frame_id: '' }, ...body });

function conventionOf(layout: CloudLayout): TimeConvention | undefined {
  const convention = inferTimeConvention(
    [{ stamp: 0n, layout, returns: readReturns(layout, { maxPoints: SAMPLED_POINTS }) }],
    USUAL_PERIOD,
  );
  return typeof convention === 'string' ? undefined : convention;
}

/** When a cloud was taken, if its points say. */
export function startOf(body: CloudBody): bigint | undefined {
  const layout = layoutOf(body);
  const convention = layout.time && conventionOf(layout);
  return convention?.origin === 'absolute' ? measuredScan(0n, readReturns(layout), convention).stamp : undefined;
}

/** Every valid point of a PCD, PLY or KITTI file. Times are zero unless the file has them. */
export const readCloud = (path: string): Promise<Scan> =>
  reading(path, async () => {
    const layout = layoutOf(await readCloudBody(path));
    const convention = conventionOf(layout);
    const returns = readReturns(layout);
    const timed = convention && measuredScan(0n, returns, convention);
    if (timed?.beams.length === returns.beams.length) return timed;
    // A snapshot needs its points more than their times, so wild times cost it none.
    return { stamp: 0n, points: convention ? readReturns(layout).points : returns.points, beams: returns.beams };
  });
