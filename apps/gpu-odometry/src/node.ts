import type { Compute, Counters } from '@rigcal/compute';
import { defineNode, type NodeContext, type Publication } from '@rigcal/graph';
import type { PointCloud2 } from '@rigcal/messages';
import { backendParameters, sharedBackend, subscribeFamily, workDone } from '@rigcal/node-support';
import { eventsOf, liveParameter, topics, type EventOf } from '@rigcal/protocol';
import { defer, finalize, map, merge, takeWhile, type Observable } from 'rxjs';
import type { z } from 'zod';
import { Follower } from './follower';
import { followLive } from './live';

type Input = PointCloud2 | EventOf<'rig' | 'ingestion_ended'>;

/** Follows every LiDAR. A scan waits until its sensor has been announced, as topics can overtake each other. */
class RigOdometry {
  private readonly followers = new Map<string, Follower>();
  private waiting: PointCloud2[] = [];
  private counts: Readonly<Record<string, number>> | undefined;

  /** As of the latest scan. By the time the end of the bag is heard of, other nodes may be at work on the backend. */
  counters: Counters;

  constructor(private readonly compute: Compute) {
    this.counters = { ...compute.counters };
  }

  async take(input: Input): Promise<Publication[]> {
    if ('event' in input) this.learn(input);
    else this.waiting.push(input);
    const publications = [];
    for (const message of this.waiting.splice(0)) {
      const follower = this.followers.get(message.header.frame_id);
      if (follower) {
        publications.push(...(await follower.add(message)));
        this.counters = { ...this.compute.counters };
      } else this.waiting.push(message);
    }
    if (this.finished) for (const follower of this.followers.values()) publications.push(...(await follower.finish()));
    return publications;
  }

  private learn(event: EventOf<'rig' | 'ingestion_ended'>): void {
    if (event.event === 'ingestion_ended') this.counts = event.counts;
    for (const sensor of event.sensors) {
      if (sensor.timing !== undefined && !this.followers.has(sensor.name))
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

const parameters = backendParameters.extend(liveParameter);

const followRecording = (context: NodeContext<z.output<typeof parameters>>): Observable<Publication> =>
  defer(() => {
    let rig: RigOdometry | undefined;
    const scans = subscribeFamily(context, topics.points).pipe(map(({ message }) => message));
    return merge(scans, eventsOf(context, 'rig', 'ingestion_ended')).pipe(
      context.sequentially(async (input): Promise<(Publication | undefined)[]> => {
        const compute = await sharedBackend(context);
        const publications = await (rig ??= new RigOdometry(compute)).take(input);
        return rig.finished
          ? [
              ...publications,
              workDone('gpu_odometry', { ...compute, counters: rig.counters }, context.parameters),
              undefined,
            ]
          : publications;
      }),
      takeWhile((output): output is Publication => output !== undefined),
      finalize(() => rig?.dispose()),
    );
  });

export const gpuOdometry = defineNode({
  executable: 'gpu_odometry',
  parameters,
  run: (context) => (context.parameters.live ? followLive(context) : followRecording(context)),
});
