import type { NodeContext, Publication } from '@rigcal/graph';
import { causeOf, secondsBetween, type Path } from '@rigcal/messages';
import {
  announce,
  eventsOf,
  heartbeat,
  liveRig,
  notice,
  parseEvent,
  topics,
  type EventOf,
  type Health,
} from '@rigcal/protocol';
import { parseResult } from '@rigcal/report';
import { concatMap, defer, exhaustMap, filter, finalize, interval, merge, mergeAll, Subject, take, tap } from 'rxjs';
import type { Observable } from 'rxjs';
import { sharedBackend } from '../backend';
import type { CalibratorParameters } from '../parameters';
import { arrivals, type Arrival } from './feeds';
import { inSeconds, LiveRig, RECHECK_STEP, type Rechecker } from './live-rig';
import { Solver } from './solver';
import type { Stretch } from './stretch';
import type { TrackedSensor } from './tracked-sensor';

type Context = NodeContext<CalibratorParameters>;
type Heard = EventOf<'request' | 'moved' | 'unsettled'>;

/** Decides when a node solves. */
export interface Trigger {
  /** With each of the reference's scans. */
  advance?(item: Arrival['item']): void;
  /** When the data has started afresh. */
  restart?(): void;
  request?(): void;
  /** Whether a solve may be due. It is asked often. */
  isDue(): boolean;
  /** What the solve takes beside the data, or undefined if this data will not do. */
  begin(stretch: Stretch): { readonly trajectory?: Path } | undefined;
}

export interface LiveCalibrator extends Rechecker {
  /** A program that calls `serveSolves`. */
  readonly solver: URL;
}

const POLL_MS = 200;
/** A watch that has learnt nothing for this many seconds is blind. */
const BLIND_AFTER = 10;

class LiveCalibration {
  readonly rig: LiveRig;
  readonly solver: Solver;
  private solves = { done: 0, failed: 0, lastSeconds: 0, failure: '' };
  private recheckedAt = 0n;

  constructor(
    private readonly context: Context,
    calibrator: LiveCalibrator,
    private readonly trigger: Trigger,
  ) {
    this.rig = new LiveRig(calibrator, context.parameters);
    this.solver = new Solver(calibrator.solver);
  }

  take(arrival: Arrival): Publication[] {
    const { rig, trigger } = this;
    const starts = rig.add(arrival);
    if (rig.isReference(arrival.token)) {
      if (starts) trigger.restart?.();
      trigger.advance?.(arrival.item);
    }
    const sensor = starts && rig.tracked.get(arrival.token)?.sensor.name;
    return sensor ? [announce({ event: 'unsettled', sensor })] : [];
  }

  hear(event: Heard): Publication[] {
    const { rig, trigger } = this;
    if (event.event === 'request' && !event.runs.includes(this.context.run)) return [];
    if (event.event === 'request' && event.action === 'solve') trigger.request?.();
    else trigger.restart?.();
    if (event.event === 'request' && event.action === 'reset') rig.reset();
    if (event.event === 'moved') {
      // It may be the reference that moved, which spoils every sensor's data.
      rig.forgetData();
      for (const tracked of rig.tracked.values()) tracked.ask(event);
    }
    return rig.news();
  }

  isRecheckDue(): boolean {
    const { now } = this.rig;
    if (now === undefined || Math.abs(secondsBetween(this.recheckedAt, now)) < RECHECK_STEP) return false;
    this.recheckedAt = now;
    return true;
  }

  async recheck(): Promise<Publication[]> {
    return this.concluding(await this.rig.recheck(await sharedBackend(this.context)));
  }

  async solve(): Promise<Publication[]> {
    const { rig } = this;
    const [stretch, { epoch }, began] = [rig.stretch(), rig, performance.now()];
    const extra = stretch && this.trigger.begin(stretch);
    if (!stretch || !extra) return [];
    try {
      const outputs = await this.solver.solve({ ...extra, stretch, parameters: this.context.parameters });
      Object.assign(this.solves, { lastSeconds: (performance.now() - began) / 1000, failure: '' }).done++;
      if (epoch !== rig.epoch) return [];
      const from = inSeconds(stretch.reference.items[0].stamp);
      const trackedAs = (name: string) => [...rig.tracked.values()].find(({ sensor }) => sensor.name === name);
      const isProgress = ({ topic, message }: Publication) =>
        topic.name === topics.events.name && parseEvent(message as { data: string }).event === 'progress';
      return this.concluding(
        outputs.flatMap((output) => {
          if ('frame' in output) return trackedAs(output.frame)?.offer(output, from) ?? [];
          return isProgress(output) ? [] : output;
        }),
      );
    } catch (error) {
      Object.assign(this.solves, { failure: `a solve failed, and the last good estimates stand: ${causeOf(error)}` });
      this.solves.failed++;
      return [notice('warning', `${this.context.name}: ${this.solves.failure}`)];
    }
  }

  health(): Health[] {
    const { done, failed, lastSeconds, failure } = this.solves;
    const { reference, now, tracked } = this.rig;
    const waiting = reference
      ? `waiting for the odometry of ${reference.name}`
      : 'waiting for scan_ingest to find a rig';
    const values = { solves: done, failed_solves: failed, last_solve_s: lastSeconds.toFixed(1) };
    const message = failure || (now === undefined ? waiting : 'running');
    return [
      { level: failure ? 'warning' : 'ok', message, values },
      ...[...tracked.values()].map((each): Health => ({ subject: each.sensor.name, ...this.watchOn(each) })),
    ];
  }

  private watchOn({ watch, seenTo, sensor }: TrackedSensor): Pick<Health, 'level' | 'message'> {
    const { now = 0n } = this.rig;
    if (!watch) return { level: 'ok', message: 'not watched for moves until it is solved' };
    if (this.rig.hasStopped(sensor)) return { level: 'warning', message: 'not watched for moves: it has stopped' };
    if (inSeconds(now) - seenTo < BLIND_AFTER) return { level: 'ok', message: 'watched for moves' };
    return { level: 'ok', message: 'watched for moves by solves alone: a second of its data tells too little' };
  }

  /** A sensor's data is spoilt at once, before the event that says so has come round. */
  private concluding(publications: Publication[]): Publication[] {
    for (const { topic, message } of publications) {
      const event = topic.name === topics.events.name ? parseEvent(message as { data: string }) : undefined;
      if (event?.event === 'moved' || event?.event === 'unsettled') this.rig.forgetData(event.sensor);
    }
    return [...publications, ...this.rig.news()];
  }
}

/** A calibration node's pipeline on a robot: it keeps the newest data, solves now and then, and watches in between. */
export const calibrateLive = (
  context: Context,
  calibrator: LiveCalibrator,
  trigger: Trigger,
): Observable<Publication> =>
  defer(() => {
    const live = new LiveCalibration(context, calibrator, trigger);
    const { rig } = live;
    const scans = new Subject<void>();
    const wantsLidar = (token: string) => calibrator.kind === 'lidar' || !rig.reference || rig.isReference(token);
    const steps = merge(
      liveRig(context).pipe(concatMap((event) => (rig.describe(event), [rig.news()]))),
      // Only the first can be older than this run. The later ones repeat what it published.
      context.subscribe(topics.result).pipe(
        take(1),
        concatMap(({ data }) => (rig.restore(parseResult(data)), [rig.news()])),
      ),
      eventsOf(context, 'request', 'moved', 'unsettled').pipe(concatMap((event) => [live.hear(event)])),
      arrivals(context, calibrator.kind, wantsLidar).pipe(
        concatMap((arrival) => [live.take(arrival)]),
        tap(() => scans.next()),
      ),
      merge(scans, interval(POLL_MS)).pipe(
        filter(() => trigger.isDue()),
        exhaustMap(() => live.solve()),
      ),
    );
    const rechecks = scans.pipe(
      filter(() => live.isRecheckDue()),
      context.sequentially(() => live.recheck()),
    );
    const beats = heartbeat(context, () => live.health());
    return merge(steps.pipe(mergeAll()), rechecks, beats).pipe(finalize(() => live.solver[Symbol.dispose]()));
  });
