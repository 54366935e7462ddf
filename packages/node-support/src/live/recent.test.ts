import { expect, it } from '@jest/globals';
import { fromNanoseconds } from '@rigcal/messages';
import { Recent, ScanJoin } from './recent';

const at = (tenths) => ({ stamp: BigInt(tenths) * 100_000_000n });
const tenthsOf = (items) => items.map(({ stamp }) => Number(stamp / 100_000_000n));

it('keeps only its seconds, and no more items than it may', () => {
  const [short, few] = [new Recent(0.3), new Recent(60, 2)];
  for (let tenths = 0; tenths < 100; tenths++) for (const recent of [short, few]) recent.add(at(tenths));
  expect([short, few].map((recent) => tenthsOf(recent.sinceMark()))).toEqual([
    [96, 97, 98, 99],
    [98, 99],
  ]);
});

it('starts afresh after a gap or a setback, and leaves what came before a mark to rechecks alone', () => {
  const recent = new Recent(60);
  expect([1, 2, 20, 5, 6].map((tenths) => recent.add(at(tenths)))).toEqual([false, false, true, true, false]);
  recent.mark();
  recent.add(at(7));
  expect([recent.sinceMark(), recent.after(0n)].map(tenthsOf)).toEqual([[7], [5, 6, 7]]);
});

it('joins the topics of a scan in any order, past one that lost a message', () => {
  const join = new ScanJoin();
  const add = (tenths, part) => join.add({ stamp: fromNanoseconds(at(tenths).stamp) }, { [part]: `${part} ${tenths}` });
  const early = [add(1, 'returns'), add(1, 'sweep'), add(2, 'sweep'), add(2, 'odometry')];
  expect(early).toEqual(Array(4).fill(undefined));
  expect(add(2, 'returns')).toEqual({ ...at(2), returns: 'returns 2', sweep: 'sweep 2', odometry: 'odometry 2' });
});
