const loans = new WeakMap<object, () => void>();

/**
 * Marks a message whose bytes its source would like back. V8 runs a full collection for every 64 MB of new buffers,
 * which on a large bag costs more than reading and decoding it.
 */
export const lend = (message: object, onReturn: () => void): void => void loans.set(message, onReturn);

/** For the one consumer of a driver's clouds. A lent message's bytes may be empty from then on; others are untouched. */
export function giveBack(message: object): void {
  loans.get(message)?.();
  loans.delete(message);
}
