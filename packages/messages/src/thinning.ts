/**
 * Fills `picks` with some of the indices below `count`, rising. The gaps are random, since any fixed stride would fall in step with a
 * sensor's beams or columns, and each is drawn about the mean that remains, so the picks cover the whole cloud.
 */
export function pickIndices(picks: Int32Array, count: number, seed: number): Int32Array {
  const keep = picks.length;
  if (keep === count) {
    for (let k = 0; k < keep; k++) picks[k] = k;
    return picks;
  }
  let state = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) | 1;
  let next = 0;
  let spread = 0;
  for (let k = 0; k < keep; k++) {
    const spare = count - next - (keep - k);
    if ((k & 15) === 0) spread = (2 * spare) / (keep - k + 1) / 65536;
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    const skip = ((state >>> 16) * spread + (state & 0xffff) / 65536) | 0;
    next += skip < spare ? skip : spare;
    picks[k] = next++;
  }
  return picks;
}
