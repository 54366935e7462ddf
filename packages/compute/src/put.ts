/** As `to.set(values, at)`, which is several times slower for a few numbers. */
export function put(to: Float32Array | Float64Array, at: number, values: readonly number[]): void {
  for (let k = 0; k < values.length; k++) to[at + k] = values[k];
}
