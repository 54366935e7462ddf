import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { isSharedArrayBuffer } from 'node:util/types';
import type { Piscina } from 'piscina';
import { workerFile } from './worker-file';

type Transferable = Parameters<typeof Piscina.move>[0];

/** With more, the main thread could not keep up. */
const THREADS = Math.max(1, Math.min(4, availableParallelism() - 1));

const loadPiscina = () => createRequire(import.meta.url)('piscina') as typeof Piscina;

let pool: Piscina | undefined;

/** Its threads start on demand and end when idle, so nobody has to close it. */
const openPool = (): Piscina =>
  new (loadPiscina())({
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 2000,
    // Jobs wait at the threads, since the main one may be too busy to hand out the next.
    concurrentTasksPerWorker: 16,
    atomics: 'disabled',
    recordTiming: false,
    execArgv: [],
  });

export const isShared = (bytes: Uint8Array): boolean => isSharedArrayBuffer(bytes.buffer);

/**
 * Runs a pure function on worker threads, whose program `worker` serves the same function. Nothing waits for them to
 * start: until one has, the function runs on the calling thread.
 */
export function threaded<Job, Result>(
  worker: string,
  work: (job: Job) => Result | Promise<Result>,
): (job: Job) => Promise<Result> {
  const filename = fileURLToPath(workerFile(worker));
  const run = (job?: Job): Promise<Result> => (pool ??= openPool()).run(job, { filename });
  let starting: Promise<unknown> | undefined;
  let started = false;
  return async (job) => {
    if (started) return run(job);
    // A failure to start is told by the jobs that follow.
    starting ??= Promise.allSettled([run()]).then(() => (started = true));
    return work(job);
  };
}

/** The default export of a worker's program. The buffers of a result that `movable` lists are not copied. */
export function serve<Job, Result>(
  work: (job: Job) => Result | Promise<Result>,
  movable: (result: Result) => ArrayBufferView[],
): (job?: Job) => Promise<unknown> {
  const { move, transferableSymbol, valueSymbol } = loadPiscina();
  return async (job) => {
    if (job === undefined) return undefined;
    const result = await work(job);
    const buffers = movable(result).map(({ buffer }) => buffer);
    const parcel: object = { [valueSymbol]: result, [transferableSymbol]: buffers };
    return move(parcel as Transferable);
  };
}
