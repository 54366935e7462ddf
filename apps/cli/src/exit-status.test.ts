import { expect, it } from '@jest/globals';
import { exitStatus } from './exit-status';

it.each([
  ['pass', 0, 0],
  ['partial', 0, 1],
  ['fail', 1, 1],
  ['inconclusive', 3, 3],
])('exits on %s with %d, or %d when strict', (verdict, lenient, strict) => {
  expect([exitStatus(verdict), exitStatus(verdict, true)]).toEqual([lenient, strict]);
});
