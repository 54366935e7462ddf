import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

export interface FileHash {
  readonly path: string;
  readonly bytes: number;
  readonly sha256: string;
}

// Source text, so that the worker needs no file of its own in a bundle.
const HASHER = `
  const fs = require('node:fs');
  const { parentPort, workerData } = require('node:worker_threads');
  const buffer = Buffer.allocUnsafe(1 << 18);
  parentPort.postMessage(workerData.map((path) => {
    const hash = require('node:crypto').createHash('sha256');
    const file = fs.openSync(path);
    let bytes = 0;
    for (let size; (size = fs.readSync(file, buffer)) > 0; bytes += size) hash.update(buffer.subarray(0, size));
    fs.closeSync(file);
    return { path, bytes, sha256: hash.digest('hex') };
  }));`;

/** Reads and hashes on a thread of its own, which `signal` stops. */
export async function hashFiles(paths: readonly string[], signal?: AbortSignal): Promise<FileHash[]> {
  const worker = new Worker(HASHER, { eval: true, workerData: paths, execArgv: [] });
  try {
    const [hashes] = (await once(worker, 'message', { signal })) as [FileHash[]];
    return hashes;
  } finally {
    void worker.terminate();
  }
}
