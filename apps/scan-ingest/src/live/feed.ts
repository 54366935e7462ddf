import { median } from '@rigcal/geometry';
import { secondsBetween, toNanoseconds } from '@rigcal/messages';
import { Drops, type Health } from '@rigcal/protocol';
import type { SensorMessage } from '../sensor';

/** Stamps that go back by more seconds than this come from a clock that was set back. Less is only disorder. */
const SETBACK = 1;
const SILENT_MS = 2000;
const FAULT_SHOWN_MS = 10_000;
const INTERVALS_KEPT = 30;

/** How one driver's topic is doing. */
export class Feed {
  /** Why it is left out, if it is. */
  objection: string | undefined;
  /** By rigcal, under overload. */
  readonly drops = new Drops();
  private received = 0;
  private missing = 0;
  private last: bigint | undefined;
  private readonly intervals: number[] = [];
  private heardMs = performance.now();
  private advertisedMs = performance.now();
  private faults = { text: '', sinceMs: 0 };

  advertise(): void {
    this.advertisedMs = performance.now();
  }

  get isNew(): boolean {
    return this.received === 0;
  }

  /** Returns the seconds by which its clock went back, or else by which it paused, if either is worth telling. */
  hear({ header }: SensorMessage): { readonly setback?: number; readonly pause?: number } {
    const stamp = toNanoseconds(header.stamp);
    const interval = secondsBetween(this.last ?? stamp, stamp);
    [this.last, this.heardMs] = [stamp, performance.now()];
    this.received++;
    if (interval < -SETBACK) return { setback: -interval };
    if (interval > SETBACK) return { pause: interval };
    if (this.intervals.length === INTERVALS_KEPT) this.missing += Math.max(0, Math.round(interval / this.period) - 1);
    if (interval > 0 && this.intervals.push(interval) > INTERVALS_KEPT) this.intervals.shift();
    return {};
  }

  /** `faults` is all that was ever wrong with its messages, so it is shown only while it grows. */
  health(subject: string, faults: string): Health {
    const now = performance.now();
    if (this.objection) return { subject, level: 'ok', message: `left out: ${this.objection}` };
    if (faults !== this.faults.text) this.faults = { text: faults, sinceMs: now };
    const { received, missing, drops } = this;
    const values = { received, rate_hz: (1 / this.period || 0).toFixed(1), dropped: drops.count, missing };
    const trouble = (level: Health['level'], message: string) => ({ subject, level, message, values });
    if (now - this.heardMs > SILENT_MS) return trouble('error', this.whySilent(now));
    if (drops.areRecent) return trouble('warning', 'overloaded, and dropping messages');
    if (faults && now - this.faults.sinceMs < FAULT_SHOWN_MS) return trouble('warning', faults);
    return trouble('ok', received > 0 ? 'publishing' : 'found, and awaiting its first message');
  }

  private whySilent(now: number): string {
    if (now - this.advertisedMs > SILENT_MS) return 'has stopped: its publisher is gone';
    const state = this.isNew
      ? 'is advertised, but nothing arrives'
      : 'has stopped, though its publisher is still there';
    return `${state}: check that the sensor is sending, and that DDS's buffers can hold its messages`;
  }

  private get period(): number {
    return median(this.intervals);
  }
}
