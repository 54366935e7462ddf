import { expect, it } from '@jest/globals';
import { CELL_HASH_Y, CELL_HASH_Z, MIN_BUCKETS } from './constants';

it('hashes the 27 cells of a search to different buckets, so that no neighbour is found twice', () => {
  const steps = [-1, 0, 1];
  const hashes = steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => x + y * CELL_HASH_Y + z * CELL_HASH_Z)));
  expect(new Set(hashes.map((hash) => hash & (MIN_BUCKETS - 1))).size).toBe(27);
});
