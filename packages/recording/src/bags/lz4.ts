import { createRequire } from 'node:module';

interface Lz4Module {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  _createDecompressionContext(): number;
  _decompressFrame(context: number, target: number, targetSize: number, source: number, sourceSize: number): number;
}

let loading: Promise<Lz4Module> | undefined;
let context: number | undefined;

/**
 * Empty if the frame is cut or damaged. The package's own wrapper keeps its context after such a frame, and then
 * fails on every sound one, so its module is driven directly.
 */
export async function inflateLz4(frame: Uint8Array, size: number): Promise<Buffer> {
  loading ??= (createRequire(import.meta.url)('@foxglove/wasm-lz4/dist/wasm-lz4.js') as () => Promise<Lz4Module>)();
  const lz4 = await loading;
  const [source, target] = [lz4._malloc(frame.length), lz4._malloc(size)];
  lz4.HEAPU8.set(frame, source);
  context ??= lz4._createDecompressionContext();
  const written = target === 0 ? 0 : lz4._decompressFrame(context, target, size, source, frame.length);
  if (written !== size) context = undefined;
  const output = Buffer.from(lz4.HEAPU8.subarray(target, target + Math.max(0, written)));
  for (const pointer of [source, target]) lz4._free(pointer);
  return output;
}
