/** The value that this fraction of the values lie below; NaN if there are none. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(fraction * sorted.length))] ?? NaN;
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);
