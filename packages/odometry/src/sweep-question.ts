import { clamp, norm, vec3At } from '@rigcal/geometry';
import type { SweepMotion } from './sweep';

/** Summed log ratios of the two readings' noise at which one is taken. */
const DECISIVE = 1.5;
/** A motion shows in a sweep if it bends it by this many times its noise. */
const TELLING_BEND = 3;
/** Timed returns can fit either kind of sweep, so they must win, and by this share of the log of that ratio. */
const HANDICAP = 0.08;
/** A change of velocity is taken over so many sweeps. */
const SPAN = 5;
/** In steady motion no sweep counts for more than `most`, and a reading leads only by winning by `margin` on average. */
const STEADY = { most: 0.15, margin: 0.03 };

/**
 * Whether sweeps take time, from how well each reading fits its own map. A change of velocity soon tells. A steady
 * motion bends every sweep alike, and tells only by a slight lead that lasts.
 */
export class SweepQuestion {
  private fromChanges = 0;
  private sweptLead = 0;
  private instantLead = 0;

  /** Takes the latest motion as swept, and all so far as instants. */
  weigh(swept: SweepMotion, instants: readonly SweepMotion[], range: number): void {
    const instant = instants[instants.length - 1];
    if (swept.noise === 0 || instant.noise === 0) return;
    const bendBy = (twist: readonly number[]) =>
      ((norm(vec3At(twist)) + range * norm(vec3At(twist, 3))) * swept.duration) /
      2 /
      Math.min(swept.noise, instant.noise);
    const earlier = instants[Math.max(0, instants.length - 1 - SPAN)];
    const bend = bendBy(instant.twist.map((rate, i) => rate - earlier.twist[i]));
    const gain = Math.log(instant.noise / swept.noise);
    if (bend > TELLING_BEND) this.fromChanges += gain - HANDICAP * Math.log(bend);
    else if (bendBy(instant.twist) > TELLING_BEND) {
      const counted = clamp(gain, -STEADY.most, STEADY.most);
      this.sweptLead = Math.max(0, this.sweptLead + counted - STEADY.margin);
      this.instantLead = Math.max(0, this.instantLead - counted - STEADY.margin);
    }
  }

  get isSettled(): boolean {
    return Math.abs(this.evidence) > DECISIVE;
  }

  /** Most drivers sweep, so weak evidence leaves it at that. */
  get isSwept(): boolean {
    return this.evidence > -DECISIVE / 2;
  }

  private get evidence(): number {
    return this.fromChanges + this.sweptLead - this.instantLead;
  }
}
