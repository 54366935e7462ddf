import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { BehaviorSubject, first, firstValueFrom, Observable } from 'rxjs';
import type { Transport } from '../transport';

/** Enough messages in flight for one topic to overtake another by several scans. */
const WINDOW = 256;
const LONG_DELAY = { chance: 0.02, milliseconds: 100 };
const SHORT_DELAY_MS = 3;

/**
 * Delays each message on its way out, and again on its way to each subscriber. Only the order of one publisher's
 * messages on one topic survives, which is all that DDS promises.
 */
export function withDelays(inner: Transport, seed: number): Transport {
  const random = xoroshiro128plus(seed);
  const inFlight = new BehaviorSubject(0);
  const atMost = (limit: number) => firstValueFrom(inFlight.pipe(first((count) => count <= limit)));

  /** Runs the actions of each key in order, each after a delay of its own. */
  function delayLines(): (key: string, action: () => void) => void {
    const tails = new Map<string, Promise<void>>();
    return (key, action) => {
      const longest = uniformFloat64(random) < LONG_DELAY.chance ? LONG_DELAY.milliseconds : SHORT_DELAY_MS;
      const due = new Promise((resolve) => setTimeout(resolve, longest * uniformFloat64(random)));
      inFlight.next(inFlight.value + 1);
      const done = Promise.all([tails.get(key), due]).then(() => {
        action();
        inFlight.next(inFlight.value - 1);
      });
      tails.set(key, done);
    };
  }

  const delayed = <Value>(values: Observable<Value>, keyOf: (value: Value) => string) =>
    new Observable<Value>((subscriber) => {
      const incoming = delayLines();
      return values.subscribe({
        next: (value) => incoming(keyOf(value), () => subscriber.next(value)),
        error: (error) => subscriber.error(error),
      });
    });

  const outgoing = delayLines();
  return {
    publish: (publisher, publication) =>
      outgoing(`${publisher} ${publication.topic.name}`, () => inner.publish(publisher, publication)),
    subscribe: (topic) => delayed(inner.subscribe(topic), () => topic.name),
    subscribeAll: (type, accepts) => delayed(inner.subscribeAll(type, accepts), ({ topic }) => topic),
    serve: (name, server) => inner.serve(name, server),
    call: (name) => inner.call(name),
    async ready() {
      await atMost(WINDOW);
    },
    async flush() {
      do {
        await atMost(0);
        await inner.flush();
      } while (inFlight.value > 0);
    },
  };
}
