import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '@rigcal/messages';
import { Draft } from './draft';
import { serializeResult } from './result-file';
import type { Result } from './result-schema';
import type { Views } from './views';

export const [RESULT_FILE, REPORT_FILE] = ['result.json', 'report.html'];
export const RESULT_FILES = [RESULT_FILE, REPORT_FILE];
/** What a live monitor found in its folder. */
export const PREVIOUS_FILE = 'result.previous.json';

/** What a report of five LiDARs takes, and a trajectory of an hour. */
const ROOM_BYTES = 4 * 2 ** 20;

type Contents = Readonly<Record<string, string | Uint8Array>>;

export function writeFault(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const [, cause = message] = getSystemErrorMap().get(errno) ?? [];
  return new InputError(`${path}: cannot be written: ${cause}`, { cause: error });
}

/** Tells whatever stops the work as a fault of that output. */
export async function writing<Value>(path: string, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw writeFault(path, error);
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

/** Creates the folder and tries out its files, so that no work is spent on an answer that could not be kept. */
export const prepareOutput = (directory: string, names: readonly string[] = RESULT_FILES): Promise<void> =>
  writing(directory, async () => {
    await makeFolder(directory);
    for (const name of names) {
      const path = join(directory, name);
      using draft = await writing(existsSync(path) ? path : directory, () => new Draft(path));
      await draft.removeAbandoned();
      if (name === names.at(-1)) await writeFile(draft.path, Buffer.alloc(ROOM_BYTES));
    }
  });

/**
 * Synchronous, so that no signal is handled half-way. The old report goes first: not even SIGKILL then leaves it beside
 * a newer result.
 */
function publishTogether(drafts: ReadonlyMap<string, Draft>): void {
  const restoreReport = drafts.get(REPORT_FILE)?.withdrawOld();
  let isResultNew = false;
  try {
    for (const [name, draft] of drafts) {
      draft.publish();
      isResultNew ||= name === RESULT_FILE;
    }
  } catch (error) {
    if (!isResultNew) restoreReport?.();
    throw error;
  }
}

/** Replaces no file until all are on the disk, so a crash or a full disk leaves the previous ones. Returns the paths. */
export async function writeOutputs(directory: string, contents: Contents): Promise<string[]> {
  await writing(directory, () => makeFolder(directory));
  const drafts = new Map<string, Draft>();
  try {
    for (const [name, content] of Object.entries(contents)) {
      await writing(join(directory, name), async () => {
        const draft = new Draft(join(directory, name));
        drafts.set(name, draft);
        await writeFile(draft.path, content);
        await draft.seal();
      });
    }
    await writing(directory, () => publishTogether(drafts));
  } finally {
    for (const draft of drafts.values()) draft[Symbol.dispose]();
  }
  return Object.keys(contents).map((name) => join(directory, name));
}

export const writeOutput = (path: string, text: string): Promise<unknown> =>
  writeOutputs(dirname(path), { [basename(path)]: text });

/** result.json, and the report that speaks of it. */
export async function resultContents(result: Result, views: Views): Promise<Contents> {
  const { renderReport } = await import('./html/report');
  return { [RESULT_FILE]: serializeResult(result), [REPORT_FILE]: renderReport(result, views) };
}

/** Saves result.json and report.html as a pair. Returns their paths. */
export const writeResult = async (directory: string, result: Result, views: Views = new Map()): Promise<string[]> =>
  writeOutputs(directory, await resultContents(result, views));
