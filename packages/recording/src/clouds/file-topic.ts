import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { MessageTypes, TypeName } from '@rigcal/messages';
import type { Block, Contents } from '../recording';

/** A topic whose messages are made from files. */
export interface FileTopic extends Omit<Contents, 'format'> {
  readonly files: readonly string[];
}

export function fileTopic<Type extends TypeName>(
  { name, type }: { readonly name: string; readonly type: Type },
  files: readonly string[],
  stamps: readonly bigint[],
  load: (file: string, stamp: bigint) => Promise<MessageTypes[Type]>,
): FileTopic {
  const topics = [name];
  const blocks = stamps.map((stamp, k): Block => {
    const read = async () => {
      const message: MessageTypes[TypeName] = await load(files[k], stamp);
      const decode = <Own extends TypeName>() => message as MessageTypes[Own];
      return [{ topic: name, type, received: stamp, decode, isLent: false, release: () => undefined }];
    };
    return { start: stamp, end: stamp, bytes: 0, topics, read };
  });
  return { files, topics: [{ name, type, count: files.length }], blocks };
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** With 2 before 10. Hidden files are left out: macOS writes one beside each file that it copies. */
export const namesIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder)).filter((name) => !name.startsWith('.')).sort(byName);

export const filesIn = async (folder: string, accepts: (name: string) => boolean): Promise<string[]> =>
  (await namesIn(folder)).filter(accepts).map((name) => join(folder, name));
