export function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Adds factor · b to the start of `target`. */
export function addInto(target: Float64Array, b: Float64Array, factor = 1): Float64Array {
  for (let i = 0; i < b.length; i++) target[i] += factor * b[i];
  return target;
}

export const plus = (a: Float64Array, b: Float64Array, factor: number): Float64Array => addInto(a.slice(), b, factor);

export const negated = (values: Float64Array): Float64Array => addInto(new Float64Array(values.length), values, -1);

/** Σ factorₖ · vectorₖ */
export const blend = (vectors: readonly Float64Array[], factors: ArrayLike<number>): Float64Array =>
  vectors.reduce((total, vector, k) => addInto(total, vector, factors[k]), new Float64Array(vectors[0].length));
