import { setTimeout } from 'node:timers/promises';
import { publication, type Publication } from '@rigcal/graph';
import { fromNanoseconds, secondsBetween } from '@rigcal/messages';
import { topics } from '@rigcal/protocol';

/** The least seconds of the recording between two messages on /clock. */
const TICK = 0.01;

/** Keeps a replay to a multiple of real time. */
export class ReplayClock {
  private start: { readonly received: bigint; readonly atMs: number } | undefined;
  private told: bigint | undefined;

  constructor(private readonly rate: number) {}

  /** Waits until a message is due, and returns what to say on /clock before it. */
  async reach(received: bigint): Promise<Publication[]> {
    const start = (this.start ??= { received, atMs: performance.now() });
    const early = start.atMs + (1000 * secondsBetween(start.received, received)) / this.rate - performance.now();
    if (early > 0) await setTimeout(early);
    if (this.told !== undefined && secondsBetween(this.told, received) < TICK) return [];
    this.told = received;
    return [publication(topics.clock, { clock: fromNanoseconds(received) })];
  }
}
