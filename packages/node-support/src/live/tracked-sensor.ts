import { hinted, type Calibration } from '@rigcal/estimation';
import { withheld, type Scales } from '@rigcal/evidence';
import type { EventOf, RigEvent, RigSensor } from '@rigcal/protocol';
import { isTrusted, type SensorResult } from '@rigcal/report';
import { unsolved } from '../sensor-result';
import { betterOf, moveBetween, type Change } from './ranking';
import { Watch, type Look } from './watch';

/** One sensor's best estimate, and the watch kept on it. */
export class TrackedSensor {
  held: SensorResult | undefined;
  /** Absent until a solve of the present stretch has tied the sensor's clock to the reference's. */
  watch: Watch | undefined;
  /** The newest sound estimate, whose clock and biases are the most current. */
  latest: SensorResult | undefined;
  /** Whether a solve of this stretch measured the clock, which a still rig cannot. */
  isTimed = false;
  /** The end of the data last rechecked, in seconds on the reference's clock. */
  lookedTo = -Infinity;
  /** How many rechecks in a row have told nothing. */
  blanks = 0;
  /** Grows whenever its data stops being fit to solve, so that a solve of it that is under way can be ignored. */
  epoch = 0;
  /** Other sensors' moves, for which this one may yet clear the reference. */
  private questions: EventOf<'moved'>[] = [];

  constructor(
    public sensor: RigSensor,
    private readonly least: Scales,
  ) {}

  /** An estimate from before this run. */
  restore(saved: SensorResult): void {
    if (!this.held) this.held = saved;
    else if (isTrusted(saved) && !moveBetween(saved, this.held, this.least)) this.held = betterOf(saved, this.held);
  }

  reset(): void {
    [this.held, this.watch] = [unsolved(this.sensor, 'It was reset, and has not been solved since.'), undefined];
  }

  /** Takes a solve of the data from `from` on. */
  offer(fresh: SensorResult, from: number, stampGap?: number): RigEvent[] {
    const change = this.held && moveBetween(this.held, fresh, this.least);
    if (change) return [this.declareMoved(fresh.moved_at ?? from, change)];
    this.held = betterOf(this.held, fresh, stampGap);
    if (!isTrusted(fresh)) return [];
    this.latest = fresh;
    const isTimed = fresh.axes.time.status !== 'unobservable';
    if (!this.watch) [this.lookedTo, this.blanks] = [-Infinity, 0];
    if (!this.watch || isTimed) this.isTimed = isTimed;
    this.watch ??= new Watch(fresh.time_offset, this.least);
    if (isTimed) this.watch.timeOffset = fresh.time_offset;
    return [];
  }

  ask(move: EventOf<'moved'>): void {
    if (move.sensor === this.sensor.name) return;
    this.questions = [...this.questions.filter(({ sensor }) => sensor !== move.sensor), move];
  }

  /** As an estimator takes it, given the reference's origin less the sensor's. */
  calibration(originGap: number): Calibration {
    const timeOffset = (this.watch?.timeOffset ?? 0) - originGap;
    return hinted({ mount: this.held?.T_reference_sensor, timeOffset, fixed: [] });
  }

  take(look: Look): RigEvent[] {
    const { watch, held } = this;
    if (!watch || !held) return [];
    this.blanks = 0;
    const sensor = this.sensor.name;
    const finding = watch.take(look, held);
    if (finding?.kind === 'moved') return [this.declareMoved(finding.at, finding.change)];
    if (finding) {
      this.watch = undefined;
      const text = `${sensor} no longer fits its calibration; solving again to see whether it has moved`;
      return [
        { event: 'notice', level: 'warning', text },
        { event: 'unsettled', sensor },
      ];
    }
    const answered = this.questions.filter(({ change, at }) => watch.refutes(change, at, held));
    this.questions = this.questions.filter((question) => !answered.includes(question));
    return answered.map(({ sensor: despite, at }) => ({ event: 'steady', sensor, despite, at }));
  }

  private declareMoved(at: number, change: Change): RigEvent {
    const reason = 'It has moved against the reference. These are its values from before: keep the rig moving.';
    this.held &&= { ...this.held, ...withheld('fail', [reason], []), evidence: null, moved_at: at };
    [this.watch, this.questions] = [undefined, []];
    return { event: 'moved', sensor: this.sensor.name, at, change };
  }
}
