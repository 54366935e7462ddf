import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { workerFile } from '@rigcal/threads';

export interface FileHash {
  readonly path: string;
  readonly bytes: number;
  readonly sha256: string;
}

/** Reads and hashes on a thread of its own, which `signal` stops. It would hold up the short jobs of a shared one. */
export async function hashFiles(paths: readonly string[], signal?: AbortSignal): Promise<FileHash[]> {
  const worker = new Worker(workerFile('hash-files'), { workerData: paths, execArgv: [] });
  try {
    const [hashes] = (await once(worker, 'message', { signal })) as [FileHash[]];
    return hashes;
  } finally {
    void worker.terminate();
  }
}
