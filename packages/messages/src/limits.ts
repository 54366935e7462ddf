import { InputError } from './input-error';

const MIB = 2 ** 20;

/** Each lies well above anything a real sensor or recorder makes, and is checked before memory is taken. */
const LIMITS = {
  pointsPerCloud: 50_000_000,
  messageBytes: 512 * MIB,
  /** One chunk of a bag, compressed or not, and one cloud file. */
  blockBytes: 1024 * MIB,
  textFileBytes: 16 * MIB,
} as const;

export function checkLimit(limit: keyof typeof LIMITS, amount: number, what: string): void {
  if (amount <= LIMITS[limit]) return;
  const unit = limit === 'pointsPerCloud' ? 'points' : 'bytes';
  throw new InputError(`${what} claims ${amount} ${unit}, past the limit of ${LIMITS[limit]}`);
}
