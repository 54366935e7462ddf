import { InputError } from '@rigcal/messages';

/** Three bytes of LZF give at most 264. */
const GREATEST_RATIO = 88;

/** PCD's compression. The npm decoders grow an array of numbers without bound, or need a compiler. */
export function decompressLzf(input: Uint8Array, size: number): Uint8Array {
  const damaged = () => new InputError('its compressed points are damaged');
  if (size > GREATEST_RATIO * input.length) throw damaged();
  const output = new Uint8Array(size);
  let read = 0;
  let written = 0;
  while (read < input.length) {
    const control = input[read++];
    if (control < 32) {
      for (const end = read + control + 1; read < end;) output[written++] = input[read++];
    } else {
      const length = 2 + (control >> 5) + (control >> 5 === 7 ? input[read++] : 0);
      let from = written - 1 - ((control & 31) << 8) - input[read++];
      if (!(from >= 0)) throw damaged();
      for (const end = written + length; written < end;) output[written++] = output[from++];
    }
    if (written > size) throw damaged();
  }
  if (read !== input.length || written !== size) throw damaged();
  return output;
}
