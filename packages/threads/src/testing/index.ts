import { setTimeout } from 'node:timers/promises';
import { threaded } from '../threaded';

/** The result of a job that is sure to have run on a worker thread. */
export async function onWorker(worker: string, job: unknown) {
  const run = threaded(worker, () => undefined);
  for (let result; ; await setTimeout(10)) if ((result = await run(job)) !== undefined) return result;
}

export function shared(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}
