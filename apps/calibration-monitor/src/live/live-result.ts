import { sum } from '@rigcal/geometry';
import { unsolved } from '@rigcal/node-support';
import type { EventOf, Health } from '@rigcal/protocol';
import { assembleResult, type Notice, type Result, type SensorResult } from '@rigcal/report';
import { recordedOf } from '../gather';
import { coach, FIRST_MOTION, progressOf } from './coaching';

const UNSOLVED = `It has not been solved yet: ${FIRST_MOTION}.`;
const NOTICES_KEPT = 50;
/** After this many solves that gained less than a twentieth of an axis, more of the same motion will not help. */
const PLATEAU = { solves: 3, gain: 0.05 };

/** The rig's calibration as it stands: the saved one, overlaid with each estimate that has come since. */
export class LiveResult {
  rig: EventOf<'rig'> | undefined;
  private readonly estimates = new Map<string, SensorResult>();
  private readonly work = new Map<string, EventOf<'work_done'>>();
  private notices: Notice[] = [];
  private plateau = { progress: 0, solves: 0 };

  constructor(public current: Result | undefined) {}

  /** Returns the result, if this has changed it. */
  take(news: SensorResult | EventOf<'rig' | 'work_done' | 'notice'>): Result | undefined {
    if (!('event' in news)) this.estimates.set(news.frame, news);
    else if (news.event === 'notice') this.notices = [...this.notices, news].slice(-NOTICES_KEPT);
    else if (news.event === 'work_done') this.countSolve(news);
    else {
      if (this.rig && this.rig.reference !== news.reference) this.estimates.clear();
      this.rig = news;
    }
    return this.reassemble();
  }

  /** Sensors that are not on the rig now would otherwise keep their entries. */
  forget(): void {
    this.estimates.clear();
    this.current = undefined;
  }

  estimateOf(sensor: string): SensorResult | undefined {
    return this.sensors.find(({ frame }) => frame === sensor);
  }

  /** The whole rig first, then each sensor. */
  coaching(): Health[] {
    const { rig } = this;
    if (!rig) return [{ level: 'warning', message: 'waiting for scan_ingest to find the sensors' }];
    const others = rig.sensors.filter(({ name }) => name !== rig.reference);
    const sensors = others.map(({ name }) => coach(name, this.estimateOf(name)));
    return [this.overall(rig.reference, sensors), ...sensors];
  }

  private overall(reference: string, sensors: readonly Health[]): Health {
    const warning = (message: string): Health => ({ level: 'warning', message });
    if (sensors.length === 0)
      return warning(`${reference} is the only sensor; calibration needs a second LiDAR or an IMU`);
    if (sensors.every(({ level }) => level === 'ok'))
      return { level: 'ok', message: 'all is calibrated: you can stop' };
    if (this.plateau.progress === 0) return warning(`keep going: ${FIRST_MOTION}`);
    if (this.plateau.solves < PLATEAU.solves) return warning('keep going: some axes are not estimated yet');
    return warning('this motion adds nothing more: you can stop, unless the rig can move as its sensors ask');
  }

  private get sensors(): readonly SensorResult[] {
    return this.current && this.current.reference_frame === this.rig?.reference ? this.current.sensors : [];
  }

  private countSolve(work: EventOf<'work_done'>): void {
    this.work.set(work.node, work);
    if (work.node !== 'map_registration') return;
    const progress = sum(this.sensors.flatMap(progressOf));
    if (Math.abs(progress - this.plateau.progress) > PLATEAU.gain) this.plateau = { progress, solves: 0 };
    else this.plateau.solves++;
  }

  private reassemble(): Result | undefined {
    const { rig, estimates, notices } = this;
    const isNews = (estimate: SensorResult) =>
      JSON.stringify(estimate) !== JSON.stringify(this.estimateOf(estimate.frame));
    if (!rig || estimates.size === 0) return undefined;
    const others = rig.sensors.filter(({ name }) => name !== rig.reference);
    if (![...estimates.values()].some(isNews) && others.every(({ name }) => this.estimateOf(name))) return undefined;
    // Of two entries for a sensor, the later counts.
    const entries = [...others.map((sensor) => unsolved(sensor, UNSOLVED)), ...this.sensors, ...estimates.values()];
    const sensors = [...new Map(entries.map((entry) => [entry.frame, entry])).values()];
    const parts = { reference: rig.reference, recorded: recordedOf(rig), work: [...this.work.values()] };
    return (this.current = assembleResult({ ...parts, sensors, notices, inputs: [] }));
  }
}
