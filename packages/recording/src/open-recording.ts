import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { InputError, reading } from '@rigcal/messages';
import { BagFile } from './bags/bag-file';
import { bagFilesIn, METADATA } from './bags/bag-folder';
import { BufferPool } from './bags/buffer-pool';
import { MCAP_MAGIC, openMcap } from './bags/mcap';
import { openRos1, ROS1_MAGIC } from './bags/ros1';
import { openSqlite, SQLITE_MAGIC } from './bags/sqlite/sqlite-bag';
import { NoRoomError } from './bags/unpack-file';
import { isCloudFile } from './clouds/cloud-file';
import { cloudTopic, openCloudFolder, type FolderContents } from './clouds/cloud-folder';
import { namesIn } from './clouds/file-topic';
import { inReceiveOrder } from './receive-order';
import { compareTimes, latest, type Contents, type RecordedTopic, type Recording, type Warn } from './recording';

const CONTAINERS = [
  { magic: MCAP_MAGIC, open: openMcap },
  { magic: SQLITE_MAGIC, open: openSqlite },
  { magic: ROS1_MAGIC, open: openRos1 },
];

function openContainer(file: BagFile): Promise<Contents> {
  const start = file.readNow(0, 16).toString('latin1');
  const container = CONTAINERS.find(({ magic }) => start.startsWith(magic));
  if (container) return container.open(file);
  throw new InputError(
    file.size === 0 ? 'is empty' : 'is not an MCAP file, a sqlite3 bag or a ROS 1 bag of version 2.0',
  );
}

interface Opening {
  /** The files to close. */
  readonly opened: BagFile[];
  readonly warn: Warn;
  readonly signal: AbortSignal | undefined;
}

/** A file of a split bag that cannot be read costs only its own messages. */
async function openBags(files: readonly string[], { opened, warn, signal }: Opening): Promise<FolderContents> {
  const parts: Contents[] = [];
  const faults: Error[] = [];
  const pool = new BufferPool();
  for (const path of files) {
    await reading(path, async () => {
      const file = await BagFile.open(path, warn, pool, signal);
      opened.push(file);
      parts.push(await openContainer(file));
    }).catch((fault: Error) => {
      if (fault instanceof NoRoomError || signal?.aborted) throw fault;
      faults.push(fault);
    });
  }
  if (parts.length === 0) throw faults[0];
  for (const { message } of faults) warn(`${message}; it is left out`);
  const [topics, blocks] = [parts.flatMap((part) => part.topics), parts.flatMap((part) => part.blocks)];
  return { format: parts[0].format, files: opened.map(({ path }) => path), topics, blocks };
}

async function openPath(path: string, opening: Opening): Promise<FolderContents> {
  if (!(await stat(path)).isDirectory()) {
    if (basename(path) === METADATA) return openPath(dirname(path), opening);
    return isCloudFile(path)
      ? { format: 'cloud files', ...(await cloudTopic([path], 'lidar')) }
      : openBags([path], opening);
  }
  const names = await namesIn(path);
  const bags = await bagFilesIn(path, names, opening.warn);
  const contents = bags.length > 0 ? await openBags(bags, opening) : await openCloudFolder(path);
  if (contents) return contents;
  const seen =
    names.length > 0 ? `only ${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''}` : 'it is empty';
  throw new InputError(`holds no bag file (.mcap, .db3, .bag) and no cloud file (.pcd, .ply, .bin): ${seen}`);
}

function totalled(topics: readonly RecordedTopic[]): RecordedTopic[] {
  const totals = new Map<string, RecordedTopic>();
  for (const { name, type, count } of topics) {
    const key = `${name} ${type}`;
    totals.set(key, { name, type, count: count + (totals.get(key)?.count ?? 0) });
  }
  return [...totals].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, topic]) => topic);
}

/** A bag's folder or one of its files, a folder of cloud files, or a KITTI drive. `signal` stops a file's unpacking. */
export async function openRecording(path: string, signal?: AbortSignal): Promise<Recording> {
  const warnings = new Set<string>();
  const opened: BagFile[] = [];
  const close = async () => void (await Promise.all(opened.map(({ handle }) => handle.close())));
  try {
    const contents = await reading(path, () => openPath(path, { opened, warn: (text) => warnings.add(text), signal }));
    const blocks = contents.blocks.toSorted((a, b) => compareTimes(a.start, b.start));
    return {
      format: contents.format,
      files: contents.files,
      topics: totalled(contents.topics),
      start: blocks.at(0)?.start ?? 0n,
      end: latest(blocks.map(({ end }) => end)),
      warnings,
      messages: (selection) => inReceiveOrder(blocks, selection),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
