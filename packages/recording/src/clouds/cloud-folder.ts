import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { addSeconds, fromNanoseconds, USUAL_PERIOD } from '@rigcal/messages';
import type { Contents } from '../recording';
import { isCloudFile, readCloudBody, startOf } from './cloud-file';
import { filesIn, fileTopic, type FileTopic } from './file-topic';
import { KITTI_LIDAR, kittiImu } from './kitti';
import { stampsInList, stampsInNames } from './timestamps';

export type FolderContents = Contents & Pick<FileTopic, 'files'>;

const KITTI_RAW = join('velodyne_points', 'data');
/** KITTI keeps the scans one level below their timestamps. */
const INNER_FOLDERS = ['data', 'velodyne'];
/** In KITTI raw the first has the start of each sweep, and the second its middle. */
const TIMESTAMP_LISTS = ['timestamps_start.txt', 'timestamps.txt', 'times.txt'];

export async function cloudTopic(files: readonly string[], frame_id: string, list?: string): Promise<FileTopic> {
  const given = list ? await stampsInList(list, files) : stampsInNames(files);
  const stamps = given ?? files.map((_, k) => addSeconds(0n, k * USUAL_PERIOD));
  const topic = { name: `/${frame_id}/points`, type: 'sensor_msgs/msg/PointCloud2' } as const;
  const clouds = fileTopic(topic, files, stamps, async (file, stamp) => {
    const body = await readCloudBody(file);
    return { header: { stamp: fromNanoseconds(given ? stamp : (startOf(body) ?? stamp)), frame_id }, ...body };
  });
  return { ...clouds, files: list ? [...files, list] : files };
}

/** One cloud file for each scan, loose or as KITTI lays them out. Undefined if the folder has none. */
export async function openCloudFolder(folder: string): Promise<FolderContents | undefined> {
  for (const inner of ['.', KITTI_RAW, ...INNER_FOLDERS]) {
    const scans = join(folder, inner);
    const files = await filesIn(scans, isCloudFile).catch(() => []);
    if (files.length === 0) continue;
    const places = INNER_FOLDERS.includes(basename(resolve(scans))) ? [scans, join(scans, '..')] : [scans];
    const list = places.flatMap((place) => TIMESTAMP_LISTS.map((name) => join(place, name))).find(existsSync);
    const isKitti = inner === KITTI_RAW;
    const clouds = await cloudTopic(files, isKitti ? KITTI_LIDAR : 'lidar', list);
    const all = [clouds, ...(isKitti ? await kittiImu(folder, clouds.blocks[0].start) : [])];
    return {
      format: isKitti ? 'KITTI raw' : 'cloud files',
      files: all.flatMap((each) => each.files),
      topics: all.flatMap((each) => each.topics),
      blocks: all.flatMap((each) => each.blocks),
    };
  }
  return undefined;
}
