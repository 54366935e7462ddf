/** A fault in what the user gave. Its message is one line that names the file or topic, the cause and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'is a folder, not a file',
};

/** The first line of what went wrong. */
export function causeOf(error: unknown): string {
  const { code = '', message = String(error) } = Object(error) as Partial<NodeJS.ErrnoException>;
  return FILE_FAULTS[code] ?? message.split('\n')[0];
}

/** Runs a reader of the user's file, so that whatever stops it is told as a fault of that file. */
export async function reading<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError && error.message.startsWith(path)) throw error;
    throw new InputError(`${path}: ${causeOf(error)}`, { cause: error });
  }
}
