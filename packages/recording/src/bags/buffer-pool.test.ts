import { expect, it } from '@jest/globals';
import { BufferPool, Lease } from './buffer-pool';

it('reads a later recording into the memory that an earlier one gave back, and into none that is still lent', () => {
  const [earlier, later] = [new Lease(new BufferPool()), new Lease(new BufferPool())];
  const { buffer } = earlier.take(1 << 20);
  expect(later.take(1 << 20).buffer === buffer).toBe(false);
  earlier.end();
  expect(later.take(1 << 20).buffer === buffer).toBe(true);
});
