import { expect, it } from '@jest/globals';
import { Schedule } from './schedule';

const scan = (second, speed) => ({
  stamp: BigInt(second) * 1_000_000_000n,
  twist: { linear: { x: speed, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } },
});

function solvesWithin(seconds, speedAt) {
  const schedule = new Schedule(60, () => 0);
  return Array.from({ length: seconds }, (_, second) => second).filter((second) => {
    schedule.advance(scan(second, speedAt(second)));
    return schedule.isDue() && schedule.begin();
  });
}

it('solves often at first, and then once a period', () => {
  expect(solvesWithin(260, () => 1)).toEqual([5, 10, 16, 26, 42, 68, 109, 169, 229]);
});

it('solves as often once a rig that stood still begins to move', () => {
  expect(solvesWithin(120, (second) => Number(second > 100))).toEqual([5, 65, 105, 110, 116]);
});

it('solves once more when the data pauses', () => {
  let now = 0;
  const schedule = new Schedule(60, () => now);
  [0, 1].forEach((second) => schedule.advance(scan(second, 1)));
  expect(schedule.isDue()).toBe(false);
  now = 3000;
  expect(schedule.isDue()).toBe(true);
  schedule.begin();
  expect(schedule.isDue()).toBe(false);
});
