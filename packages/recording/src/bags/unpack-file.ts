import { randomUUID } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { causeOf, InputError } from '@rigcal/messages';
import type { BagFile } from './bag-file';
import { streamZstd } from './compression';

/** Sensor data shrinks a few times over, and a database of empty pages a few hundred. */
const GREATEST_RATIO = 2000;
const PIECE_BYTES = 1 << 20;

/** The file may be sound, so it is not to be left out as a damaged one is. */
export class NoRoomError extends InputError {}

function* piecesOf(file: BagFile): Generator<Buffer> {
  for (let offset = 0; offset < file.size; offset += PIECE_BYTES) yield file.readNow(offset, PIECE_BYTES);
}

/** It loses its name at once, so it is gone when it is closed, however the process ends. */
async function openNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `rigcal-${randomUUID()}`);
  const handle = await open(path, 'wx+', 0o600);
  await rm(path);
  return handle;
}

/** A temporary file with what a zstd file holds. */
export async function unpackFile(file: BagFile, signal?: AbortSignal): Promise<FileHandle> {
  function refuse(error: unknown): never {
    const remedy = 'set TMPDIR to a folder with room for all of the bag';
    throw new NoRoomError(`${file.path}: cannot be unpacked in ${tmpdir()} (${causeOf(error)}): ${remedy}`);
  }
  const handle = await openNameless().catch(refuse);
  let size = 0;
  try {
    const whole = await streamZstd(piecesOf(file), async (part) => {
      signal?.throwIfAborted();
      if ((size += part.length) > GREATEST_RATIO * file.size + PIECE_BYTES) {
        throw new InputError(`unpacks to more than ${GREATEST_RATIO} times its size, which is past the limit`);
      }
      await handle.writeFile(part).catch(refuse);
    });
    if (!whole) file.warn(`its compressed data is cut short or damaged after ${size} bytes`);
    return handle;
  } catch (error) {
    await handle.close();
    throw error;
  }
}
