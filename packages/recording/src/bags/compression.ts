import { checkLimit, InputError } from '@rigcal/messages';
import { inflateLz4 } from './lz4';

export const isZstd = (bytes: Uint8Array): boolean =>
  bytes[0] === 0x28 && bytes[1] === 0xb5 && bytes[2] === 0x2f && bytes[3] === 0xfd;

const loadZstd = async () => {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init();
  return decoder;
};
let zstd: ReturnType<typeof loadZstd> | undefined;

/** Hands `take` what the pieces decompress to, as far as they can be read. False if they are cut or damaged. */
export async function streamZstd(pieces: Iterable<Uint8Array>, take: (part: Uint8Array) => unknown): Promise<boolean> {
  // The decoder reports damage only by giving nothing, over and over, for the same piece.
  let idle = 0;
  const input = function* () {
    for (const piece of pieces) {
      idle = 0;
      yield piece;
    }
  };
  const parts = (await (zstd ??= loadZstd())).decodeStreaming(input());
  for (;;) {
    let part;
    try {
      part = parts.next();
    } catch {
      return false;
    }
    if (part.done) return true;
    idle = part.value.length === 0 ? idle + 1 : 0;
    if (idle > 8) return false;
    await take(part.value);
  }
}

export async function inflateZstd(bytes: Uint8Array, limit: 'messageBytes' | 'blockBytes'): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  await streamZstd([bytes], (part) => {
    checkLimit(limit, (size += part.length), 'compressed data');
    parts.push(part);
  });
  return Buffer.concat(parts);
}

const loadBzip2 = async () => (await import('@foxglove/wasm-bz2')).default.init();
let bzip2: ReturnType<typeof loadBzip2> | undefined;

async function inflateBzip2(bytes: Uint8Array, size: number): Promise<Buffer> {
  const decoder = await (bzip2 ??= loadBzip2());
  try {
    return Buffer.from(decoder.decompress(bytes, size).buffer);
  } catch {
    return Buffer.alloc(0);
  }
}

export const isCompressed = (compression: string): boolean => compression !== '' && compression !== 'none';

/** As much of a chunk as can be read: less than `size` if it is cut or damaged. */
export async function inflateChunk(compression: string, bytes: Uint8Array, size: number): Promise<Uint8Array> {
  if (!isCompressed(compression)) return bytes;
  checkLimit('blockBytes', size, 'a compressed chunk');
  if (compression === 'zstd') return inflateZstd(bytes, 'blockBytes');
  if (compression === 'lz4') return inflateLz4(bytes, size);
  if (compression === 'bz2') return inflateBzip2(bytes, size);
  throw new InputError(`has a chunk compressed with ${JSON.stringify(compression.slice(0, 20))}, not zstd, lz4 or bz2`);
}
