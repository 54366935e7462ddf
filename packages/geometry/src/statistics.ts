export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length;
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function range(length: number): number[] {
  const indices = [];
  for (let index = 0; index < Math.floor(length); index++) indices.push(index);
  return indices;
}

export const quantile = (values: ArrayLike<number>, share: number): number =>
  Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))];

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

/** The standard deviation of zero-mean Gaussian noise, read from its median size so that outliers do not count. */
export const robustStd = (values: ArrayLike<number>): number =>
  1.4826 * median(Float64Array.from(values).map(Math.abs));

/** The item with the lowest cost, the first of equals. There must be one. */
export function leastBy<Item>(items: readonly Item[], cost: (item: Item) => number): Item {
  const costs = items.map(cost);
  return items[costs.reduce((best, value, index) => (value < costs[best] ? index : best), 0)];
}

/** Scrambles a whole number into [0, 1), where a choice must look random yet repeat from run to run. */
export function scramble(seed: number): number {
  const once = Math.imul(seed ^ (seed >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
}
