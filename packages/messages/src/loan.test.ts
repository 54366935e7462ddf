import { expect, it, jest } from '@jest/globals';
import { borrow, lend } from './loan';

it.each(['data', 'points'])('shows lent memory to its one borrower, and to nobody else: %s', (key) => {
  const [memory, onReturn] = [Uint8Array.of(1, 2, 3), jest.fn()];
  const message = lend({ [key]: memory }, onReturn);
  const loan = borrow(message);
  const second = borrow(message);
  const copy = second.cloud[key];
  second.giveBack();
  expect(loan.cloud[key]).toBe(memory);
  expect(onReturn).not.toHaveBeenCalled();

  loan.giveBack();
  memory.fill(9);
  expect(onReturn).toHaveBeenCalledTimes(1);
  expect([[...copy], [...message[key]]]).toEqual([
    [1, 2, 3],
    [1, 2, 3],
  ]);
});

it('has no bytes for a reader who comes after it was given back', () => {
  const message = lend({ data: Uint8Array.of(1, 2, 3) }, () => undefined);
  borrow(message).giveBack();
  expect(message.data).toHaveLength(0);
});
