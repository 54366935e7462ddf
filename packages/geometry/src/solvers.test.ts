import { describe, expect, it } from '@jest/globals';
import { Matrix } from 'ml-matrix';
import { BandCholesky, borderedBand } from './bordered-band';
import { invertDefinite, principalAxes, solveVector } from './dense';
import { assertClose, seeded } from './testing';

const times = (square, vector) => square.mmul(Matrix.columnVector([...vector])).to1DArray();

/** One definite matrix in both forms. */
function system(size, width, extra) {
  const [random, banded, dense] = [
    seeded(1),
    borderedBand(size, width, extra),
    Matrix.zeros(size + extra, size + extra),
  ];
  for (let i = 0; i < size + extra; i++) {
    for (let j = i < size ? Math.max(0, i - width + 1) : 0; j <= i; j++) {
      const value = random.number() + (i === j ? size + extra + 1 : 0);
      dense.set(i, j, value).set(j, i, value);
      if (i < size) banded.band[width * (i + 1) - 1 - (i - j)] = value;
      else banded.border[(i - size) * (size + extra) + j] = value;
    }
  }
  return { banded, dense, right: random.numbers(size + extra) };
}

describe('a bordered band', () => {
  it.each([
    [30, 6, 4],
    [5, 24, 0],
    [7, 1, 1],
  ])('of size %i, width %i and border %i is solved, with and without damping', (...shape) => {
    const { banded, dense, right } = system(...shape);
    for (const damping of [0.5, 0]) {
      const damped = Matrix.diag(dense.diag()).mul(damping).add(dense);
      assertClose(times(damped, BandCholesky.of(banded, damping).solve(right)), right, 1e-13);
    }
  });

  it.each(['band', 'border'])('has no factor when a pivot of its %s is negative', (part) => {
    const { banded } = system(10, 3, 2);
    banded[part][banded[part].length - 1] = -1;
    expect(BandCholesky.of(banded)).toBeUndefined();
  });
});

describe('a dense symmetric matrix', () => {
  const { dense, right } = system(6, 6, 0);

  it('is solved and inverted', () => {
    assertClose(times(dense, solveVector(dense, [...right])), right, 1e-14);
    assertClose(invertDefinite(dense).mmul(dense).to1DArray(), Matrix.eye(6).to1DArray(), 1e-14);
  });

  it('has principal axes, smallest first', () => {
    const axes = principalAxes(dense);
    for (const { value, direction } of axes)
      assertClose(
        times(dense, direction),
        direction.map((x) => value * x),
        1e-13,
      );
    expect(axes).toEqual(axes.toSorted((a, b) => a.value - b.value));
  });
});
