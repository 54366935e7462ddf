interface Grouped {
  /** The items' indices, group after group, each group in its original order. */
  readonly order: Uint32Array;
  /** Where each group starts in `order`, and their total at the end. */
  readonly starts: Uint32Array;
}

/** A counting sort. Items with a negative key are left out. */
export function groupByKey(keys: Int32Array, groups: number): Grouped {
  const starts = new Uint32Array(groups + 1);
  for (let index = 0; index < keys.length; index++) if (keys[index] >= 0) starts[keys[index] + 1]++;
  for (let group = 0; group < groups; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const order = new Uint32Array(starts[groups]);
  for (let index = 0; index < keys.length; index++) if (keys[index] >= 0) order[next[keys[index]]++] = index;
  return { order, starts };
}
