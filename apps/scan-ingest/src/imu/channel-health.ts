import { secondsBetween } from '@rigcal/messages';
import { GRAVITY, type ImuSample } from './units';

const CHANNELS = [
  // Each with the narrowest range that MEMS IMUs offer: 125°/s and 2 g.
  ...['x', 'y', 'z'].map((axis) => ({ name: `gyro ${axis}`, unit: 'rad/s', narrowest: 2.1 })),
  ...['x', 'y', 'z'].map((axis) => ({ name: `accelerometer ${axis}`, unit: 'm/s²', narrowest: 1.9 * GRAVITY })),
];

/** Noise changes a working channel's reading well within this. */
const FROZEN = { seconds: 2, samples: 20 };
const SATURATED_SAMPLES = 5;

export interface ChannelFault {
  readonly channel: string;
  readonly fault: 'frozen' | 'saturated';
  readonly value: number;
  readonly unit: string;
  readonly samples: number;
}

/** Watches samples in SI units for channels that stop changing, or that keep reading the same extreme. */
export class ChannelHealth {
  private readonly states = CHANNELS.map(() => ({
    run: { value: NaN, since: 0n, samples: 0 },
    longest: { value: 0, samples: 0 },
    peak: { value: 0, samples: 0 },
  }));

  push({ stamp, rate, force }: ImuSample): void {
    for (let k = 0; k < CHANNELS.length; k++) {
      const value = k < 3 ? rate[k] : force[k - 3];
      const state = this.states[k];
      const { run, peak } = state;
      if (value !== run.value) [run.value, run.since, run.samples] = [value, stamp, 0];
      const isLongest = ++run.samples >= Math.max(FROZEN.samples, state.longest.samples);
      if (isLongest && secondsBetween(run.since, stamp) >= FROZEN.seconds)
        state.longest = { value, samples: run.samples };
      // The two ends of a converter's range differ by one step.
      const excess = Math.abs(value) - Math.abs(peak.value);
      if (excess > 1e-4 * Math.abs(value)) state.peak = { value, samples: 1 };
      else if (excess > -1e-4 * Math.abs(value) && (run.samples > 1 || value === peak.value)) peak.samples++;
    }
  }

  faults(): ChannelFault[] {
    return CHANNELS.flatMap(({ name: channel, unit, narrowest }, k): ChannelFault[] => {
      const { longest, peak } = this.states[k];
      if (longest.samples > 0) return [{ channel, fault: 'frozen', unit, ...longest }];
      const isClipped = peak.samples >= SATURATED_SAMPLES && Math.abs(peak.value) > narrowest;
      return isClipped ? [{ channel, fault: 'saturated', unit, ...peak }] : [];
    });
  }
}
