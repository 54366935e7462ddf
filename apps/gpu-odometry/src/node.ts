import type { Compute } from '@rigcal/compute';
import { defineNode, type Publication } from '@rigcal/graph';
import { fromScanMessage, secondsBetween, type PointCloud2 } from '@rigcal/messages';
import { backendParameters, sharedBackend, subscribeFamily, workDone } from '@rigcal/node-support';
import { Odometry, type SweepMotion } from '@rigcal/odometry';
import { announce, eventsOf, topics, type EventOf, type RigSensor } from '@rigcal/protocol';
import { defer, finalize, map, merge, takeWhile } from 'rxjs';
import { motionMessages } from './messages';

/** One LiDAR's odometry, between its messages. */
class Follower {
  count = 0;
  readonly odometry: Odometry;
  private origin: bigint | undefined;
  private readonly unanswered: bigint[] = [];
  private announced: boolean;

  constructor(
    compute: Compute,
    private readonly sensor: RigSensor,
  ) {
    this.announced = sensor.timing !== 'inferred';
    this.odometry = new Odometry(compute, !this.announced);
  }

  async add(message: PointCloud2): Promise<Publication[]> {
    const { stamp, points } = fromScanMessage(message);
    this.count++;
    this.unanswered.push(stamp);
    return this.answer(await this.odometry.add({ start: secondsBetween((this.origin ??= stamp), stamp), points }));
  }

  async finish(): Promise<Publication[]> {
    return this.answer(await this.odometry.finish());
  }

  private answer(motions: readonly SweepMotion[]): Publication[] {
    const { name } = this.sensor;
    const messages = motions.flatMap((motion) => motionMessages(name, this.unanswered.shift() as bigint, motion));
    if (this.announced || motions.length === 0) return messages;
    this.announced = true;
    const reading = motions[0].duration > 0 ? 'sweeps that take one scan period' : 'instantaneous scans';
    return [
      announce({
        event: 'notice',
        level: 'info',
        text: `${name} gives no point times; its motion is best explained by ${reading}`,
      }),
      ...messages,
    ];
  }
}

type Input = PointCloud2 | EventOf<'rig' | 'ingestion_ended'>;

/** Follows every LiDAR. A scan waits until its sensor has been announced, as topics can overtake each other. */
class RigOdometry {
  private readonly followers = new Map<string, Follower>();
  private waiting: PointCloud2[] = [];
  private counts: Readonly<Record<string, number>> | undefined;

  constructor(private readonly compute: Compute) {}

  async take(input: Input): Promise<Publication[]> {
    if ('event' in input) this.learn(input);
    else this.waiting.push(input);
    const publications = [];
    for (const message of this.waiting.splice(0)) {
      const follower = this.followers.get(message.header.frame_id);
      if (follower) publications.push(...(await follower.add(message)));
      else this.waiting.push(message);
    }
    if (this.finished) for (const follower of this.followers.values()) publications.push(...(await follower.finish()));
    return publications;
  }

  private learn(event: EventOf<'rig' | 'ingestion_ended'>): void {
    if (event.event === 'ingestion_ended') this.counts = event.counts;
    for (const sensor of event.sensors) {
      if (sensor.kind === 'lidar' && !this.followers.has(sensor.name))
        this.followers.set(sensor.name, new Follower(this.compute, sensor));
    }
  }

  get finished(): boolean {
    const { counts } = this;
    return counts !== undefined && [...this.followers].every(([name, { count }]) => count >= (counts[name] ?? 0));
  }

  dispose(): void {
    for (const { odometry } of this.followers.values()) odometry[Symbol.dispose]();
  }
}

export const gpuOdometry = defineNode({
  executable: 'gpu_odometry',
  parameters: backendParameters,
  run: (context) =>
    defer(() => {
      let rig: RigOdometry | undefined;
      const scans = subscribeFamily(context, topics.points).pipe(map(({ message }) => message));
      return merge(scans, eventsOf(context, 'rig', 'ingestion_ended')).pipe(
        context.sequentially(async (input): Promise<(Publication | undefined)[]> => {
          const compute = await sharedBackend(context);
          const publications = await (rig ??= new RigOdometry(compute)).take(input);
          return rig.finished
            ? [...publications, workDone('gpu_odometry', compute, context.parameters), undefined]
            : publications;
        }),
        takeWhile((output): output is Publication => output !== undefined),
        finalize(() => rig?.dispose()),
      );
    }),
});
