import { round } from './math';
import type { Random } from './random';
import type { ClockSpec } from './spec';

/** The true time at which every recording starts. */
const EPOCH_NS = 1_780_000_000_000_000_000n;

const nanoseconds = (seconds: number): bigint => BigInt(round(seconds * 1e9));

/** The stamp that a perfect clock gives `time`, in seconds from the start. */
export const trueStamp = (time: number): bigint => EPOCH_NS + nanoseconds(time);

/** The clock offset of a sensor that counts from power-on, `uptime` seconds before the recording starts. */
export const poweredOn = (uptime: number): bigint => trueStamp(-uptime);

export class Clock {
  readonly offsetNs: bigint;
  readonly drift: number;
  private readonly jitter: number;

  constructor(
    { offsetNs = 0n, drift = 0, jitter = 0 }: ClockSpec = {},
    private readonly duration: number,
  ) {
    this.offsetNs = offsetNs;
    this.drift = drift;
    this.jitter = jitter;
  }

  stampAt(time: number): bigint {
    return trueStamp(time - this.drift * (time - this.duration)) - this.offsetNs;
  }

  jitteredStampAt(time: number, random: Random): bigint {
    return this.stampAt(time) + nanoseconds(this.jitter * random.normal());
  }

  timeAt(stamp: bigint): number {
    return (Number(stamp + this.offsetNs - EPOCH_NS) / 1e9 - this.drift * this.duration) / (1 - this.drift);
  }
}
