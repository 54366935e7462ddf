import type { Recheck } from '@rigcal/estimation';
import { AXES, type Axis, type Scales } from '@rigcal/evidence';
import { median, range, robustStd } from '@rigcal/geometry';
import type { SensorResult } from '@rigcal/report';
import { changeBeyond, stdOf, type Change } from './ranking';

/** A move must show alike in this many rechecks in a row, which nothing that passes through the view does. */
const CONFIRMATIONS = 3;
/** Each must stand out by this many of its own stds, and by as many of the scatter of the quiet rechecks before. */
const CERTAIN_STDS = 5;
const QUIET_KEPT = 80;
/** A sensor is lost when it fits less than this share as well as it used to. */
const LOST_AGREEMENT = 0.6;
const TIME = AXES.indexOf('time');

/** A recheck of the data from an instant on, in seconds on the reference's clock. */
export type Look = Recheck & { readonly from: number };

type Finding = { readonly kind: 'moved'; readonly at: number; readonly change: Change } | { readonly kind: 'lost' };

/** Follows the rechecks of one sensor against its calibration. */
export class Watch {
  private readonly quiet: Look[] = [];
  private readonly newest: Look[] = [];

  constructor(
    /** As the latest solve found it, and as the rechecks have since followed its drift. */
    public timeOffset: number,
    private readonly least: Scales,
  ) {}

  take(look: Look, held: SensorResult): Finding | undefined {
    const { newest, quiet } = this;
    newest.push(look);
    if (newest.length > CONFIRMATIONS) quiet.push(...newest.splice(0, 1));
    quiet.splice(0, quiet.length - QUIET_KEPT);
    const usual = quiet.length > 0 ? median(quiet.map(({ agreement }) => agreement)) : 1;
    const fits = ({ agreement }: Look) => agreement > LOST_AGREEMENT * usual;
    if (fits(look) && !this.changeIn([look], held)) this.timeOffset += look.change[TIME] / 2;
    if (newest.length < CONFIRMATIONS) return undefined;
    if (!newest.some(fits)) return { kind: 'lost' };
    // The first may straddle the move, and so fit badly.
    const later = newest.slice(1);
    const change = later.every(fits) && this.changeIn(newest, held) && this.changeIn(later, held);
    return change ? { kind: 'moved', at: newest[0].from, change } : undefined;
  }

  /** Whether the data since then shows that this sensor did not move so against the reference. */
  refutes(change: Change, at: number, held: SensorResult): boolean {
    const since = [...this.quiet, ...this.newest].filter(({ from }) => from > at);
    const entries = Object.entries(change) as [Axis, number][];
    // A turn of the reference looks the same from every sensor, but the shift that comes with it does not.
    const turns = entries.filter(([axis]) => AXES.indexOf(axis) >= 3);
    return (turns.length > 0 ? turns : entries).some(([axis, amount]) => {
      const index = AXES.indexOf(axis);
      const denies = (look: Look) =>
        Math.abs(look.change[index]) < Math.abs(amount) / 3 && this.tolerance(look, index, held) < Math.abs(amount);
      return since.slice(-CONFIRMATIONS).filter(denies).length >= CONFIRMATIONS - 1;
    });
  }

  private tolerance({ stds }: Look, index: number, held: SensorResult): number {
    const scatter = this.quiet.length > 0 ? robustStd(this.quiet.map(({ change }) => change[index])) : 0;
    return CERTAIN_STDS * Math.max(Math.hypot(stds[index], stdOf(held, AXES[index])), scatter);
  }

  private changeIn(looks: readonly Look[], held: SensorResult): Change | undefined {
    const amounts = range(AXES.length).map((index) => median(looks.map(({ change }) => change[index])));
    return changeBeyond(amounts, this.least, (index) =>
      looks.every((look) => {
        const share = look.change[index] / amounts[index];
        return share > 0.5 && share < 2 && Math.abs(look.change[index]) > this.tolerance(look, index, held);
      }),
    );
  }
}
