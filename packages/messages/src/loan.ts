import type { CloudMessage } from './livox';

/** A cloud whose bytes may be read until it is given back. */
export interface Loan {
  readonly cloud: CloudMessage;
  giveBack(): void;
}

const loans = new WeakMap<CloudMessage, Loan>();

/**
 * The message to publish for a cloud whose memory its source will use again. Only its borrower sees that memory. Others
 * get a copy of the bytes if they read them before it is given back, and none after.
 */
export function lend(cloud: CloudMessage, onReturn: () => void): CloudMessage {
  let lent: Uint8Array | undefined = 'points' in cloud ? cloud.points : cloud.data;
  let copy: Uint8Array | undefined;
  const get = () => (copy ??= Buffer.copyBytesFrom(lent ?? new Uint8Array(0)));
  const message = Object.defineProperty({ ...cloud }, 'points' in cloud ? 'points' : 'data', { get });
  function giveBack(): void {
    lent = undefined;
    onReturn();
  }
  loans.set(message, { cloud, giveBack });
  return message;
}

/** For the one consumer of a driver's clouds. A message that was not lent, or is borrowed already, stands for itself. */
export function borrow(message: CloudMessage): Loan {
  const loan = loans.get(message);
  loans.delete(message);
  return loan ?? { cloud: message, giveBack: () => undefined };
}

/** Called on delivery, it leaves a lent cloud its bytes for good: reading them takes the copy. */
export const keepBytes = (message: object): void => void Object.values(message);
