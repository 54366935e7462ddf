import { expect, it } from '@jest/globals';
import { fromRpy } from '@rigcal/geometry';
import { fromNanoseconds, toPoseMessage } from '@rigcal/messages';
import { formatTum } from './trajectory';

const at = (stamp, translation) => ({
  header: { stamp: fromNanoseconds(stamp) },
  pose: { pose: toPoseMessage({ translation, rotation: fromRpy([0, 0, Math.PI / 2]) }) },
});
const rows = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(' '));

it('starts at the identity, and gives later poses in that frame', () => {
  const [first, second] = rows(formatTum([at(0n, [5, 5, 0]), at(1n, [5, 7, 0])]));
  expect(first.slice(1).map(Number)).toEqual([0, 0, 0, 0, 0, 0, 1]);
  [2, 0, 0, 0, 0, 0, 1].forEach((value, index) => expect(Number(second[1 + index])).toBeCloseTo(value, 9));
});

it('keeps every nanosecond of a stamp', () => {
  const text = formatTum([-5n, 100000000n, 1700000000123456789n].map((stamp) => at(stamp, [0, 0, 0])));
  expect(rows(text).map(([stamp]) => stamp)).toEqual(['-0.000000005', '0.100000000', '1700000000.123456789']);
});
