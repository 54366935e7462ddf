import type { NodeContext, Publication } from '@rigcal/graph';
import { causeOf, secondsBetween, type Odometry, type Path } from '@rigcal/messages';
import { announce, notice, topicToken, type EventOf, type Health, type RigEvent } from '@rigcal/protocol';
import { sharedBackend } from '../backend';
import type { CalibratorParameters } from '../parameters';
import type { Arrival } from './feeds';
import { inSeconds, LiveRig, RECHECK_STEP, type Rechecker } from './live-rig';
import { Solver } from './solver';
import { stampGap, type Stretch } from './stretch';
import type { TrackedSensor } from './tracked-sensor';

/** Decides when a node solves. */
export interface Trigger {
  /** Takes each of the reference's scans. */
  advance?(scan: { readonly stamp: bigint; readonly twist: Odometry['twist']['twist'] }): void;
  /** The reference's data has started afresh. */
  restart?(): void;
  /** Another sensor's has. */
  hurry?(): void;
  /** The user asks for a solve. */
  request?(): void;
  isDue(): boolean;
  /** What the solve takes beside the data, or undefined if this data will not do. */
  begin(stretch: Stretch): { readonly trajectory?: Path } | undefined;
}

export interface LiveCalibrator extends Rechecker {
  /** A program that calls `serveSolves`. */
  readonly solver: URL;
}

/** A watch is blind when this many rechecks in a row have told nothing. */
const BLIND_AFTER = 10;

/** What a live calibration node does with each thing that it hears. */
export class LiveCalibration implements Disposable {
  readonly rig: LiveRig;
  private readonly solver: Solver;
  private readonly counts = { solves: 0, failed_solves: 0, last_solve_ms: 0 };
  private failure: string | undefined;
  private recheckedAt = 0n;

  constructor(
    private readonly context: NodeContext<CalibratorParameters>,
    calibrator: LiveCalibrator,
    private readonly trigger: Trigger,
  ) {
    this.rig = new LiveRig(calibrator, context.parameters);
    this.solver = new Solver(calibrator.solver);
  }

  take(arrival: Arrival): Publication[] {
    const { rig, trigger } = this;
    const starts = rig.add(arrival);
    const { token, item } = arrival;
    if (rig.isReference(token) && 'odometry' in item) {
      if (starts) trigger.restart?.();
      trigger.advance?.({ stamp: item.stamp, twist: item.odometry.twist.twist });
    }
    const sensor = starts && rig.tracked.get(token)?.sensor.name;
    return sensor ? [announce({ event: 'unsettled', sensor })] : [];
  }

  hear(event: EventOf<'request' | 'moved' | 'unsettled'>): void {
    const { rig, trigger } = this;
    if (event.event === 'unsettled') return trigger.hurry?.();
    if (event.event === 'request') {
      if (!event.runs.includes(this.context.run)) return;
      if (event.action === 'solve') return trigger.request?.();
      rig.reset();
    }
    if (event.event === 'moved') {
      // It may be the reference that moved, which spoils every sensor's data.
      rig.forgetData();
      for (const tracked of rig.tracked.values()) tracked.ask(event);
    }
    trigger.restart?.();
  }

  isRecheckDue(): boolean {
    const { now } = this.rig;
    if (now === undefined || Math.abs(secondsBetween(this.recheckedAt, now)) < RECHECK_STEP) return false;
    this.recheckedAt = now;
    return true;
  }

  async recheck(): Promise<Publication[]> {
    return this.conclude(await this.rig.recheck(await sharedBackend(this.context)));
  }

  async solve(): Promise<Publication[]> {
    const { rig, counts } = this;
    const [stretch, began] = [rig.stretch(), performance.now()];
    const epochs = new Map([...rig.tracked.values()].map((tracked) => [tracked, tracked.epoch]));
    const extra = stretch && this.trigger.begin(stretch);
    if (!stretch || !extra) return [];
    try {
      const outputs = await this.solver.solve({ ...extra, stretch, parameters: this.context.parameters });
      this.failure = undefined;
      counts.solves++;
      counts.last_solve_ms = Math.round(performance.now() - began);
      const events = outputs.flatMap((output): RigEvent[] => {
        if (!('frame' in output)) return 'event' in output && output.event !== 'progress' ? [output] : [];
        const tracked = rig.tracked.get(topicToken(output.frame));
        if (!tracked || tracked.epoch !== epochs.get(tracked)) return [];
        return tracked.offer(output, inSeconds(stretch.reference.items[0].stamp), stampGap(stretch, output.frame));
      });
      return [...outputs.filter((output) => 'message' in output), ...this.conclude(events)];
    } catch (error) {
      counts.failed_solves++;
      this.failure = `a solve failed, and the estimates from before it stand: ${causeOf(error)}`;
      return [notice('warning', `${this.context.name}: ${this.failure}`)];
    }
  }

  health(): Health[] {
    const { failure, counts } = this;
    const { reference, now, tracked } = this.rig;
    const awaited = reference ? `the odometry of ${reference.name}` : 'scan_ingest to find the sensors';
    const message = failure ?? (now === undefined ? `waiting for ${awaited}` : 'running');
    return [
      { level: failure ? 'warning' : 'ok', message, values: counts },
      ...[...tracked.values()].map((each): Health => ({ subject: each.sensor.name, ...this.watchOn(each) })),
    ];
  }

  [Symbol.dispose](): void {
    this.solver[Symbol.dispose]();
  }

  private watchOn({ watch, blanks, sensor }: TrackedSensor): Pick<Health, 'level' | 'message'> {
    if (!watch) return { level: 'ok', message: 'not watched for moves until it is solved' };
    if (this.rig.hasStopped(sensor))
      return { level: 'warning', message: 'not watched for moves: its data has stopped' };
    if (blanks < BLIND_AFTER) return { level: 'ok', message: 'watched for moves' };
    return { level: 'ok', message: 'watched for moves by solves alone: a second of its data tells too little' };
  }

  private conclude(events: readonly RigEvent[]): Publication[] {
    // At once: a solve under way could end before the event has come round.
    for (const event of events) {
      if (event.event === 'moved' || event.event === 'unsettled') this.rig.forgetData(event.sensor);
    }
    return [...events.map(announce), ...this.rig.news()];
  }
}
