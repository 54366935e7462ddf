import { secondsBetween } from '@rigcal/messages';

/** A gap after which a few last stamps are more likely wrong than late. */
const STRAY_SECONDS = 60;

/** Makes stamps strictly increase, holding a few items back so that one that arrives late finds its place. */
export class StampOrder<Item extends { readonly stamp: bigint }> {
  private readonly waiting: Item[] = [];
  private last: bigint | undefined;
  private readonly faults = { reordered: 0, repeated: 0, dropped: 0 };
  private greatestSetback = 0;

  constructor(private readonly depth: number) {}

  push(item: Item): Item[] {
    const { waiting, faults, last } = this;
    const before = waiting.findLastIndex(({ stamp }) => stamp <= item.stamp);
    if (item.stamp === (waiting[before]?.stamp ?? last)) {
      faults.repeated++;
    } else if (last !== undefined && item.stamp < last) {
      faults.dropped++;
      this.greatestSetback = Math.max(this.greatestSetback, secondsBetween(item.stamp, last));
    } else {
      if (before < waiting.length - 1) faults.reordered++;
      waiting.splice(before + 1, 0, item);
    }
    const ready = waiting.length > this.depth ? waiting.shift() : undefined;
    this.last = ready?.stamp ?? last;
    return ready ? [ready] : [];
  }

  finish(): Item[] {
    const rest = this.waiting.splice(0);
    if (this.last === undefined) return rest;
    const stamps = [this.last, ...rest.map(({ stamp }) => stamp)];
    const stray = rest.findIndex(({ stamp }, k) => secondsBetween(stamps[k], stamp) > STRAY_SECONDS);
    if (stray >= 0) this.faults.dropped += rest.splice(stray).length;
    return rest;
  }

  warnings(): string[] {
    const { reordered, repeated, dropped } = this.faults;
    const setback = this.greatestSetback > 1 ? `: its clock went back by ${this.greatestSetback.toFixed(1)} s` : '';
    return [
      reordered > 0 && `${reordered} messages arrived out of order and were sorted by stamp`,
      repeated > 0 && `${repeated} messages repeat a stamp and are left out`,
      dropped > 0 && `${dropped} messages have stamps far out of order and are left out${setback}`,
    ].filter((text) => text !== false);
  }
}
