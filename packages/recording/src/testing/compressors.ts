import zstd from '@foxglove/wasm-zstd';
import lz4 from 'lz4js';

export type Compression = 'none' | 'zstd' | 'lz4' | 'bz2';

export async function compressor(name: Compression): Promise<(bytes: Uint8Array) => Uint8Array> {
  if (name === 'none') return (bytes) => bytes;
  if (name === 'lz4') return (bytes) => lz4.compress(bytes);
  if (name === 'zstd') return zstd.isLoaded.then(() => (bytes) => zstd.compress(bytes, 1));
  const bzip2 = new (await import('bzip2-wasm')).default();
  await bzip2.init();
  return (bytes) => bzip2.compress(bytes, 1, 2 * bytes.length + 600);
}
