/** A clock that leaps this far has been set, and nothing ties its earlier stamps to its later ones. */
const LEAP_NS = 600_000_000_000n;

/** The index of the first message since the sensor's clock was last set. */
export const sinceLastLeap = (messages: readonly { readonly stamp: bigint }[]): number =>
  Math.max(
    0,
    messages.findLastIndex(({ stamp }, index) => index > 0 && stamp - messages[index - 1].stamp > LEAP_NS),
  );
