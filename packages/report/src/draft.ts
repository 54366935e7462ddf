import { existsSync, realpathSync, renameSync, statSync } from 'node:fs';
import { open, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { TemporaryFolder } from './temporary-folder';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** The next version of a file, kept in a hidden folder beside it until it is whole. */
export class Draft implements Disposable {
  /** Where to write it. */
  readonly path: string;
  readonly #target: string;
  readonly #prefix: string;
  readonly #folder: TemporaryFolder;

  constructor(file: string) {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error(existing.isDirectory() ? 'it is a folder' : 'it is a device');
    this.#target = existing ? realpathSync(file) : file;
    this.#prefix = `.${basename(this.#target)}.rigcal-`;
    this.#folder = new TemporaryFolder(join(dirname(this.#target), `${this.#prefix}${process.pid}-`));
    this.path = join(this.#folder.path, 'next');
  }

  /** Removes the drafts of the same file that killed runs left, as far as this user may. */
  async removeAbandoned(): Promise<void> {
    const parent = dirname(this.#target);
    const abandoned = (await readdir(parent)).filter(
      (name) => name.startsWith(this.#prefix) && !isRunning(parseInt(name.slice(this.#prefix.length))),
    );
    await Promise.allSettled(abandoned.map((name) => rm(join(parent, name), { recursive: true })));
  }

  /** Puts what was written on the disk, with the old file's owner and permissions where this user may set them. */
  async seal(): Promise<void> {
    const old = statSync(this.#target, { throwIfNoEntry: false });
    const file = await open(this.path, 'r+');
    if (old) await Promise.allSettled([file.chown(old.uid, old.gid), file.chmod(old.mode)]);
    await file.sync().finally(() => file.close());
  }

  /** Takes the old file away, and returns what puts it back. */
  withdrawOld(): () => void {
    if (!existsSync(this.#target)) return () => undefined;
    const aside = join(this.#folder.path, 'old');
    renameSync(this.#target, aside);
    return () => renameSync(aside, this.#target);
  }

  publish(): void {
    renameSync(this.path, this.#target);
  }

  [Symbol.dispose](): void {
    this.#folder[Symbol.dispose]();
  }
}
