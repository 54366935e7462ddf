import { expect, it } from '@jest/globals';
import { mean, range } from '@rigcal/geometry';
import { groupByKey } from './group-by-key';
import { returnsWithin, sampleSurfaces, thinReturns } from './returns';

/** 16 beams in firing order; the even ones reach 2 m and the odd ones 10 m. */
const scan = {
  points: Float32Array.from(range(16_000).flatMap((index) => [index % 2 ? 10 : 2, 0, 0, index])),
  beams: Uint16Array.from(range(16_000), (index) => index % 16),
};
const timesOf = ({ points }) => [...points.filter((_, at) => at % 4 === 3)];

it('thins to the count asked for, in order, without locking on to one beam', () => {
  const thinned = thinReturns(scan, 1000);
  expect(new Set(timesOf(thinned)).size).toBe(1000);
  expect(timesOf(thinned)).toEqual(timesOf(thinned).toSorted((a, b) => a - b));
  for (const beam of range(16)) expect(thinned.beams.filter((each) => each === beam).length).toBeGreaterThan(35);
});

it('samples distant surfaces more, and differently from scan to scan', () => {
  const sampled = sampleSurfaces(scan, 1000, 0);
  expect(Math.abs(sampled.beams.length - 1000)).toBeLessThan(100);
  expect(mean([...sampled.beams].map((beam) => beam % 2))).toBeGreaterThan(0.85);
  expect(sampleSurfaces(scan, 1000, 0)).toEqual(sampled);
  expect(timesOf(sampleSurfaces(scan, 1000, 1))).not.toEqual(timesOf(sampled));
});

it('keeps the returns of a span with their beams', () => {
  expect([...returnsWithin(scan, { from: 17, to: 19 }).beams]).toEqual([1, 2, 3]);
});

it('groups by key in the original order, leaving out negative keys', () => {
  const { order, starts } = groupByKey(Int32Array.of(2, -1, 0, 2, 0), 3);
  expect([[...order], [...starts]]).toEqual([
    [2, 4, 0, 3],
    [0, 2, 2, 4],
  ]);
});
