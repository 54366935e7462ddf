import { basename, join } from 'node:path';
import { readText } from '@rigcal/messages';
import type { Warn } from '../recording';

export const METADATA = 'metadata.yaml';

const isBagName = (name: string): boolean => /\.(mcap|db3|bag)(\.zstd|\.active)?$/i.test(name);

/** All else that the metadata says, the files say too. */
async function listedFiles(folder: string): Promise<string[] | undefined> {
  const { parse } = await import('yaml');
  const metadata = parse(await readText(join(folder, METADATA)), { logLevel: 'error' }) as {
    rosbag2_bagfile_information?: { relative_file_paths?: unknown };
  } | null;
  const paths = metadata?.rosbag2_bagfile_information?.relative_file_paths;
  // Up to version 4, the paths may begin with the name that the folder had then.
  return Array.isArray(paths) && paths.length > 0
    ? paths.map((path) => basename(String(path).replaceAll('\\', '/')))
    : undefined;
}

/** The files of a bag, among the names in its folder. */
export async function bagFilesIn(folder: string, names: readonly string[], warn: Warn): Promise<string[]> {
  const present = names.filter(isBagName);
  const listed = names.includes(METADATA) ? await listedFiles(folder).catch(() => undefined) : undefined;
  if (!listed && present.some((name) => !/\.bag/i.test(name))) {
    warn(`${folder}: has no readable ${METADATA}, so every bag file in it is read`);
  }
  // Where a file is there both ways, the recorder was stopped while compressing it.
  const stems = [...new Set((listed ?? present).map((name) => name.replace(/\.zstd$/, '')))];
  const found = stems.map((stem) => [stem, `${stem}.zstd`].find((name) => names.includes(name)));
  const missing = stems.filter((_, k) => !found[k]);
  const renamed = missing.length === stems.length;
  if (missing.length > 0) {
    warn(
      `${folder}: ${METADATA} lists ${missing.join(', ')}, not found${renamed ? ', so every bag file there is read' : ''}`,
    );
  }
  return (renamed ? present : found.filter((name) => name !== undefined)).map((name) => join(folder, name));
}
