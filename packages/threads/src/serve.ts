import { loadPiscina } from './piscina';

/** The default export of a worker's program. The buffers of a result that `movable` lists are not copied. */
export function serve<Job, Result>(
  work: (job: Job) => Result | Promise<Result>,
  movable: (result: Result) => ArrayBufferView[],
): (job?: Job) => Promise<unknown> {
  const { move, transferableSymbol, valueSymbol } = loadPiscina();
  return async (job) => {
    // With no job, the thread is only to load this program.
    if (job === undefined) return undefined;
    const result = await work(job);
    const parcel: object = { [valueSymbol]: result, [transferableSymbol]: movable(result).map(({ buffer }) => buffer) };
    return move(parcel as Parameters<typeof move>[0]);
  };
}
