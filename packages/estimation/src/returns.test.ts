import { expect, it } from '@jest/globals';
import { mean, range } from '@rigcal/geometry';
import { groupByKey } from './group-by-key';
import { rangeQuantile, returnsWithin, thinReturns } from './returns';
import { sampleSurfaces } from './sample-surfaces';

/** 16 beams in firing order; the even ones reach 2 m and the odd ones 10 m. */
const scan = {
  points: Float32Array.from(range(16_000).flatMap((index) => [index % 2 ? 10 : 2, index / 1e5, 0, index])),
  beams: Uint16Array.from(range(16_000), (index) => index % 16),
};
const timesOf = ({ points }) => [...points.filter((_, at) => at % 4 === 3)];

it('thins to the count asked for, in order, without locking on to one beam', () => {
  const thinned = thinReturns(scan, 1000);
  expect(new Set(timesOf(thinned)).size).toBe(1000);
  expect(timesOf(thinned)).toEqual(timesOf(thinned).toSorted((a, b) => a - b));
  for (const beam of range(16)) expect(thinned.beams.filter((each) => each === beam).length).toBeGreaterThan(35);
});

it('thins evenly in time', () => {
  const times = timesOf(thinReturns(scan, 4000));
  for (const part of range(8)) {
    expect(Math.abs(times.filter((time) => Math.floor(time / 2000) === part).length - 500)).toBeLessThan(70);
  }
});

it('keeps nearly the same returns when given or asked for a few more', () => {
  const before = new Set(timesOf(thinReturns(scan, 1000)));
  const after = timesOf(thinReturns(returnsWithin(scan, { from: 7, to: Infinity }), 1002));
  expect(after.filter((time) => !before.has(time)).length).toBeLessThan(10);
});

it('thins what was thinned before, and returns that are all alike, to the count asked for', () => {
  expect(thinReturns(thinReturns(scan, 400), 300).beams).toHaveLength(300);
  expect(thinReturns({ ...scan, points: scan.points.map(() => 1) }, 10).beams).toHaveLength(10);
});

it('finds the range within which a share of the returns lie', () => {
  expect([0.3, 0.8].map((share) => Math.round(rangeQuantile(scan, share)))).toEqual([2, 10]);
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
