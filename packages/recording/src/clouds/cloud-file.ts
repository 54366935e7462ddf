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
  type Scan,
} from '@rigcal/messages';
import { parsePcd } from './pcd';
import { parsePly } from './ply';
import { binaryTable, type CloudBody } from './table';

/** What a cloud file is taken to last, and the time between the files of a folder, where nothing says. */
export const USUAL_PERIOD = 0.1;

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

/** Every valid point of a PCD, PLY or KITTI file. Times are zero unless the file has them. */
export const readCloud = (path: string): Promise<Scan> =>
  reading(path, async () => {
    const header = { stamp: fromNanoseconds(0n), frame_id: '' };
    const layout = cloudLayout({ header, ...(await readCloudBody(path)) });
    const returns = readReturns(layout);
    const sample = { stamp: 0n, layout, returns: readReturns(layout, 2048) };
    const convention = inferTimeConvention([sample], USUAL_PERIOD);
    const timed = typeof convention === 'string' ? undefined : measuredScan(0n, returns, convention);
    // A snapshot is worth more than its times: wild ones cost it no points.
    return timed?.beams.length === returns.beams.length
      ? timed
      : { stamp: 0n, points: readReturns(layout).points, beams: returns.beams };
  });
