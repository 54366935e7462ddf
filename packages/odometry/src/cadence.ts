/** The usual pause is a mean over about so many sweeps. */
const MEMORY = 20;

/** How a sweep follows on the one before. */
export interface Handover {
  /** Seconds from middle to middle, at the LiDAR's usual pace. */
  readonly interval: number;
  /** How many more its stamps say. */
  readonly slip: number;
}

/** A LiDAR keeps a steadier pace than its stamps, which may be those of a busy host. */
export class Cadence {
  private last: { readonly start: number; readonly duration: number } | undefined;
  private usualPause = 0;
  private pauses = 0;

  /** Undefined unless the sweep takes time, and starts about where the one before it ended. */
  next(start: number, duration: number): Handover | undefined {
    const { last } = this;
    this.last = { start, duration };
    if (!last) return undefined;
    const pause = start - last.start - last.duration;
    if (!(Math.abs(pause) < Math.min(duration, last.duration) / 2)) return undefined;
    this.usualPause += (pause - this.usualPause) / Math.min(++this.pauses, MEMORY);
    const interval = (last.duration + duration) / 2 + Math.max(0, this.usualPause);
    return { interval, slip: pause - this.usualPause };
  }
}
