import { isStill, type Recheck } from '@rigcal/estimation';
import type { Compute } from '@rigcal/compute';
import type { Publication } from '@rigcal/graph';
import { addSeconds, secondsBetween } from '@rigcal/messages';
import { topicToken, type EventOf, type RigEvent, type RigSensor } from '@rigcal/protocol';
import type { Result, SensorResult } from '@rigcal/report';
import { oneEach, type Capture } from '../capture';
import { scansWithin } from '../lidar-log';
import { alarmSizesOf, type CalibratorParameters } from '../parameters';
import { calibrationTopics } from '../sensor-result';
import type { Arrival } from './feeds';
import { LONGEST_LAG } from './ranking';
import { Recent, secondsOf, startsOdometry } from './recent';
import { captureOf, type Kept, type Stretch } from './stretch';
import { TrackedSensor } from './tracked-sensor';

/** Fewer seconds than this make no solve. */
const LEAST_SPAN = 3;
/** Seconds between rechecks. */
export const RECHECK_STEP = 0.75;

/** How one kind of sensor is checked against its calibration. */
export interface Rechecker {
  readonly kind: RigSensor['kind'];
  /** Of the newest data that a recheck takes. */
  readonly seconds: { readonly reference: number; readonly sensor: number };
  recheck(compute: Compute, capture: Capture, sensors: readonly TrackedSensor[]): Promise<(Recheck | undefined)[]>;
}

export const inSeconds = (stamp: bigint): number => secondsBetween(0n, stamp);

/** What a live calibration node knows of the reference and of the sensors of its kind. */
export class LiveRig {
  reference: RigSensor | undefined;
  readonly tracked = new Map<string, TrackedSensor>();
  private saved: Result | undefined;
  private readonly published = new Map<string, SensorResult>();
  private readonly heardAt = new Map<string, bigint | undefined>();
  private readonly logs: Record<RigSensor['kind'], (token: string) => Recent<Kept>>;

  constructor(
    private readonly rechecker: Rechecker,
    private readonly parameters: CalibratorParameters,
  ) {
    const { window, memory_per_lidar } = parameters;
    this.logs = {
      lidar: oneEach(() => new Recent<Kept>(window, scansWithin(memory_per_lidar * 2 ** 20))),
      imu: oneEach(() => new Recent<Kept>(window)),
    };
  }

  /** The stamp of the reference's newest scan. */
  get now(): bigint | undefined {
    return this.reference && this.logOf(this.reference).latest;
  }

  isReference(token: string): boolean {
    return this.reference !== undefined && token === topicToken(this.reference.name);
  }

  describe({ reference, sensors }: EventOf<'rig'>): void {
    if (reference !== this.reference?.name) this.tracked.clear();
    this.reference = sensors.find(({ name }) => name === reference);
    for (const sensor of sensors.filter(({ name, kind }) => kind === this.rechecker.kind && name !== reference)) {
      const known = this.tracked.get(topicToken(sensor.name));
      const tracked = known ?? new TrackedSensor(sensor, alarmSizesOf(this.parameters));
      tracked.sensor = sensor;
      this.tracked.set(topicToken(sensor.name), tracked);
      if (!known) this.restoreOne(tracked);
    }
  }

  restore(saved: Result): void {
    this.saved = saved;
    for (const tracked of this.tracked.values()) this.restoreOne(tracked);
  }

  /** Says whether the item starts a sensor's data, or starts it afresh. */
  add({ token, item }: Arrival): boolean {
    const log = this.logs['returns' in item ? 'lidar' : 'imu'](token);
    const isFirst = log.latest === undefined;
    const breaks = log.add(item, 'returns' in item && startsOdometry(item));
    this.heardAt.set(token, this.now);
    if (!breaks) return isFirst;
    const affected = this.isReference(token) ? [...this.tracked.values()] : [this.tracked.get(token)];
    for (const tracked of affected.filter((each) => each !== undefined)) {
      tracked.watch = undefined;
      tracked.epoch++;
    }
    return true;
  }

  /** From now on, solves use only data that is yet to come: of one sensor, or of all. */
  forgetData(name?: string): void {
    if (name === undefined && this.reference) this.logOf(this.reference).mark();
    for (const tracked of this.tracked.values()) {
      if (name !== undefined && name !== tracked.sensor.name) continue;
      this.logOf(tracked.sensor).mark();
      tracked.epoch++;
    }
  }

  reset(): void {
    this.saved = undefined;
    for (const tracked of this.tracked.values()) tracked.reset();
    this.forgetData();
  }

  hasStopped({ name }: RigSensor): boolean {
    const [then, { now }] = [this.heardAt.get(topicToken(name)), this];
    return then === undefined || now === undefined || Math.abs(secondsBetween(then, now)) > LONGEST_LAG;
  }

  /** All the data that is fit to solve, if the reference has enough. */
  stretch(): Stretch | undefined {
    const stretchOf = (sensor: RigSensor) => ({ sensor, items: this.logOf(sensor).sinceMark() });
    const reference = this.reference && stretchOf(this.reference);
    if (!reference || secondsOf(reference.items) < LEAST_SPAN) return undefined;
    const sensors = [...this.tracked.values()]
      .filter(({ sensor }) => !this.hasStopped(sensor))
      .map(({ sensor }) => stretchOf(sensor));
    return { reference, sensors: sensors.filter(({ items }) => secondsOf(items) >= LEAST_SPAN) };
  }

  /** The topics of each estimate that is not published yet. */
  news(): Publication[] {
    return [...this.tracked].flatMap(([token, { held }]) => {
      if (!held || !this.reference || held === this.published.get(token)) return [];
      this.published.set(token, held);
      return calibrationTopics(held, this.reference.name, this.now ?? 0n);
    });
  }

  /** Checks each watched sensor's newest data against its calibration. */
  async recheck(compute: Compute): Promise<RigEvent[]> {
    const { reference, now, rechecker } = this;
    if (!reference || now === undefined) return [];
    const due = [...this.tracked.values()].flatMap((tracked) => this.unchecked(tracked, now) ?? []);
    if (due.length === 0) return [];
    const items = this.logOf(reference).after(addSeconds(now, -rechecker.seconds.reference));
    const capture = captureOf({ reference: { sensor: reference, items }, sensors: due });
    const isMoving = () => !isStill(capture.lidar(reference).data().track);
    const checked = due.filter(({ tracked }) => tracked.isTimed || !isMoving());
    if (checked.length === 0) return [];
    const sensors = checked.map(({ tracked }) => tracked);
    const rechecks = await rechecker.recheck(compute, capture, sensors);
    return checked.flatMap(({ tracked, watch }, index) => {
      const recheck = rechecks[index];
      if (!recheck || watch !== tracked.watch) return [];
      return tracked.take({ ...recheck, from: tracked.lookedTo - RECHECK_STEP });
    });
  }

  private unchecked(tracked: TrackedSensor, now: bigint) {
    const { sensor, watch } = tracked;
    const log = this.logOf(sensor);
    if (!watch || log.latest === undefined) return undefined;
    const { seconds } = this.rechecker;
    const lag = Math.max(0, secondsBetween(log.latest, now) - watch.timeOffset);
    const to = inSeconds(now) - lag;
    if (to < tracked.lookedTo + RECHECK_STEP / 2 || lag + seconds.sensor > seconds.reference) return undefined;
    tracked.lookedTo = to;
    tracked.blanks++;
    const end = addSeconds(now, -lag - watch.timeOffset);
    const items = log.after(addSeconds(end, -seconds.sensor), end);
    return items.length > 1 ? { tracked, watch, sensor, items } : undefined;
  }

  private restoreOne(tracked: TrackedSensor): void {
    if (this.saved?.reference_frame !== this.reference?.name) return;
    const saved = this.saved?.sensors.find(({ frame }) => frame === tracked.sensor.name);
    if (saved) tracked.restore(saved);
  }

  private logOf({ kind, name }: RigSensor): Recent<Kept> {
    return this.logs[kind](topicToken(name));
  }
}
