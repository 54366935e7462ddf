import { expect, it } from '@jest/globals';
import { leastBy, mean, median, quantile, range, robustStd, scramble } from './statistics';

it('takes quantiles in numerical order', () => {
  const values = [100, 9, -3, 20, 1];
  expect([quantile(values, 0), median(values), quantile(values, 1)]).toEqual([-3, 9, 100]);
});

it('reads the spread of Gaussian noise past its outliers', () => {
  const gaussian = (i) => Math.sqrt(-2 * Math.log(scramble(2 * i + 1))) * Math.cos(2 * Math.PI * scramble(2 * i + 2));
  expect(robustStd(range(10_000).map((i) => (i % 100 ? 0.5 * gaussian(i) : 1e6)))).toBeCloseTo(0.5, 1);
});

it('picks the first of equally cheap items', () => {
  expect(leastBy([3, -1, 1, 2], Math.abs)).toBe(-1);
});

it('scrambles consecutive numbers evenly over the unit interval', () => {
  const tenths = range(10_000).map((i) => Math.floor(10 * scramble(i)));
  for (const tenth of range(10)) expect(mean(tenths.map((value) => Number(value === tenth)))).toBeCloseTo(0.1, 1.7);
});
