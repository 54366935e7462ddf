import { crc32 } from 'node:zlib';
import { inflateChunk, isCompressed } from './compression';

export interface PackedChunk {
  readonly compression: string;
  readonly stored: Uint8Array;
  /** Of its records, as the chunk claims. A checksum of zero is none. */
  readonly size: number;
  readonly checksum: number;
}

export interface Chunk {
  /** As many of its records as could be read. */
  readonly records: Uint8Array;
  readonly intact: boolean;
}

export interface UnpackJob {
  readonly chunks: readonly PackedChunk[];
  /** Where to put what is decompressed, as far as it fits. */
  readonly room: Uint8Array | undefined;
}

export async function unpackChunks({ chunks, room }: UnpackJob): Promise<Chunk[]> {
  const unpacked = [];
  let filled = 0;
  for (const { compression, stored, size, checksum } of chunks) {
    let records = await inflateChunk(compression, stored, size);
    const intact = records.length === size && (checksum === 0 || checksum === crc32(records));
    if (room && isCompressed(compression) && filled + records.length <= room.length) {
      records = room.subarray(filled, (filled += asBuffer(records).copy(room, filled)));
    }
    unpacked.push({ records, intact });
  }
  return unpacked;
}

/** Buffers come from other threads as plain arrays. */
export const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
