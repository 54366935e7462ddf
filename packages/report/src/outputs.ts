import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '@rigcal/messages';
import writeFileAtomic from 'write-file-atomic';
import { serializeResult } from './result-file';
import type { Result } from './result-schema';
import type { Views } from './views';

async function writing(path: string, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    throw new InputError(`${path}: cannot be written: ${(error as Error).message}`);
  }
}

/** Node's own recursive mkdir never returns where a folder exists but takes no children, as a deleted one does. */
async function makeFolder(path: string): Promise<void> {
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) await makeFolder(parent);
  await mkdir(path).catch((error: unknown) => {
    if (!existsSync(path)) throw error;
  });
}

/** Creates the folder and tries it out, so that no work is spent on an answer that could not be kept. */
export const prepareOutput = (directory: string): Promise<void> =>
  writing(directory, async () => {
    await makeFolder(directory);
    await rmdir(await mkdtemp(join(directory, '.rigcal-')));
  });

/** Replaces the file in one step: a crash or a full disk leaves the previous one intact. Returns its path. */
export async function writeOutput(directory: string, name: string, text: string): Promise<string> {
  const path = join(directory, name);
  await writing(path, async () => {
    await makeFolder(directory);
    await writeFileAtomic(path, text);
  });
  return path;
}

/** Saves result.json, and then the report that speaks of it. Returns their paths. */
export async function writeResult(directory: string, result: Result, views: Views = new Map()): Promise<string[]> {
  const saved = await writeOutput(directory, 'result.json', serializeResult(result));
  const { renderReport } = await import('./html/report');
  return [saved, await writeOutput(directory, 'report.html', renderReport(result, views))];
}
