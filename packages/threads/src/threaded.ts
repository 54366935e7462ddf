import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { isSharedArrayBuffer } from 'node:util/types';
import { loadPiscina } from './piscina';
import { workerFile } from './worker-file';

/** With more, the main thread could not keep up. */
const THREADS = Math.max(1, Math.min(4, availableParallelism() - 1));
const IDLE_MS = 2000;

let pool: Pool | undefined;

/** It closes itself when no more jobs come, and never keeps the process alive. */
class Pool {
  private readonly threads = new (loadPiscina())({
    minThreads: THREADS,
    maxThreads: THREADS,
    // Jobs wait at the threads, since the main one may be too busy to hand out the next.
    concurrentTasksPerWorker: 16,
    atomics: 'disabled',
    recordTiming: false,
    execArgv: [],
  });
  private readonly loaded = new Map<string, boolean>();
  private readonly idle = setTimeout(() => this.closeIfIdle(), IDLE_MS).unref();
  private running = 0;

  /** Undefined while the threads are loading the program. If they fail to, the jobs that follow say why. */
  offer<Result>(filename: string, job: unknown): Promise<Result> | undefined {
    if (this.loaded.get(filename)) return this.run(filename, job);
    if (this.loaded.has(filename)) return undefined;
    this.loaded.set(filename, false);
    const loading = Array.from({ length: THREADS }, () => this.run(filename, undefined));
    void Promise.allSettled(loading).then(() => this.loaded.set(filename, true));
    return undefined;
  }

  private run<Result>(filename: string, job: unknown): Promise<Result> {
    this.running++;
    return this.threads.run(job, { filename }).finally(() => {
      if (--this.running === 0) this.idle.refresh();
    });
  }

  private closeIfIdle(): void {
    if (this.running > 0) return;
    pool = undefined;
    void this.threads.destroy();
  }
}

export const isShared = (bytes: Uint8Array): boolean => isSharedArrayBuffer(bytes.buffer);

/**
 * Runs a pure function on worker threads, whose program `worker` serves the same function. Nothing waits for them to
 * start: until they have, the function runs on the calling thread.
 */
export function threaded<Job, Result>(
  worker: string,
  work: (job: Job) => Result | Promise<Result>,
): (job: Job) => Promise<Result> {
  const filename = fileURLToPath(workerFile(worker));
  return async (job) => (pool ??= new Pool()).offer<Result>(filename, job) ?? work(job);
}
