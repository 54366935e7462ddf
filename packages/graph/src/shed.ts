import { setImmediate } from 'node:timers/promises';
import { defer, tap, type OperatorFunction } from 'rxjs';
import type { NodeContext } from './node';

/** More than the bursts with which a sensor starts: some seconds of a LiDAR's scans. */
export const MOST_WAITING = 60;

interface Shedding<In> {
  /** The queue that an input counts towards, or undefined if it must never be dropped. */
  queueOf(input: In): string | undefined;
  onDrop(queue: string): void;
}

/** `sequentially` for live input, which cannot be held back: a queue that is too long loses its oldest. */
export const sheddingLoad =
  <In, Out>(
    context: Pick<NodeContext<unknown>, 'sequentially'>,
    { queueOf, onDrop }: Shedding<In>,
    work: (input: In) => Promise<Iterable<Out>>,
  ): OperatorFunction<In, Out> =>
  (inputs) =>
    defer(() => {
      const lengths = new Map<string, number>();
      const grow = (queue: string, by: number) => lengths.set(queue, (lengths.get(queue) ?? 0) + by);
      return inputs.pipe(
        tap((input) => {
          const queue = queueOf(input);
          if (queue !== undefined) grow(queue, 1);
        }),
        context.sequentially(async (input) => {
          const queue = queueOf(input);
          if (queue === undefined) return work(input);
          if ((grow(queue, -1).get(queue) ?? 0) >= MOST_WAITING) {
            onDrop(queue);
            return [];
          }
          // Lets in what has arrived meanwhile, so that it waits here, where it is counted.
          await setImmediate();
          return work(input);
        }),
      );
    });
