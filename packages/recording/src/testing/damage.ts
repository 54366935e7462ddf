import fc from 'fast-check';

/** The bytes with a few overwritten, half of the time among the first 400, and perhaps cut short. */
export function damaged(original: Uint8Array): fc.Arbitrary<Buffer> {
  const place = fc.oneof(fc.nat(Math.min(400, original.length - 1)), fc.noBias(fc.nat(original.length - 1)));
  const value = fc.oneof(fc.nat(255), fc.constantFrom(0, 255, ...Buffer.from('9-\n ')));
  const edits = fc.array(fc.tuple(place, value, fc.constantFrom(1, 1, 4)), { minLength: 1, maxLength: 12 });
  return fc
    .tuple(edits, fc.oneof(fc.constant(original.length), fc.noBias(fc.nat(original.length))))
    .map(([changes, length]) => {
      const bytes = Buffer.from(original);
      for (const [at, byte, run] of changes) bytes.fill(byte, at, Math.min(bytes.length, at + run));
      return bytes.subarray(0, length);
    });
}

/** Faults of the reader itself, as opposed to those it finds in a file. */
const CRASH =
  /out of range|outside the bounds|undefined|is not a function|allocation|invalid (typed )?array length|call stack|cannot convert/i;

/** Passes if the read succeeds, or is refused in one line that names the file. */
export async function readsOrRefuses(path: string, read: () => Promise<unknown>): Promise<void> {
  await read().catch((error) => {
    const isClear = error.name === 'InputError' && error.message.startsWith(path) && !error.message.includes('\n');
    if (!isClear || CRASH.test(error.message)) throw error;
  });
}
