import assert from 'node:assert/strict';

/** Fails, naming the element, unless every element is within `tolerance` of the one expected. */
export function assertClose(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance: number,
  what = 'element',
) {
  assert.equal(actual.length, expected.length, `${actual.length} elements where ${expected.length} were expected`);
  for (let i = 0; i < actual.length; i++) {
    const error = actual[i] - expected[i];
    if (error <= tolerance && error >= -tolerance) continue;
    assert.fail(`${what} ${i} is ${actual[i]}, more than ${tolerance} from ${expected[i]}`);
  }
}

export const largest = (values: ArrayLike<number>) =>
  Array.from(values).reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** As assertClose, with the tolerance a share of the largest element expected. */
export const assertRelativelyClose = (actual: ArrayLike<number>, expected: ArrayLike<number>, share: number) =>
  assertClose(actual, expected, share * largest(expected));
