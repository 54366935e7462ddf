import { readFile, stat } from 'node:fs/promises';
import { reading } from './input-error';
import { checkLimit } from './limits';

/** A file that a person may have saved: UTF-8, with or without a byte-order mark. */
export const readText = (path: string): Promise<string> =>
  reading(path, async () => {
    checkLimit('textFileBytes', (await stat(path)).size, 'the file');
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  });
