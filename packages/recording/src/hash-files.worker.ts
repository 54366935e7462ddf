import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { FileHash } from './hash-files';

const pieces = [0, 1].map(() => Buffer.allocUnsafe(4 << 20));

/** SHA-256 cannot be split among threads, so this one does nothing else: the next piece is read meanwhile. */
async function hashFile(path: string): Promise<FileHash> {
  const [hash, file] = [createHash('sha256'), await open(path)];
  let bytes = 0;
  for (let turn = 1, reading = file.read(pieces[0]); ; turn++) {
    const { buffer, bytesRead } = await reading;
    if (bytesRead === 0) break;
    reading = file.read(pieces[turn % 2]);
    hash.update(buffer.subarray(0, bytesRead));
    bytes += bytesRead;
  }
  await file.close();
  return { path, bytes, sha256: hash.digest('hex') };
}

const hashes = [];
for (const path of workerData as string[]) hashes.push(await hashFile(path));
parentPort?.postMessage(hashes);
