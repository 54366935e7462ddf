import { enterStage, type Compute } from '@rigcal/compute';
import type { NodeContext, Publication } from '@rigcal/graph';
import type { PointCloud2 } from '@rigcal/messages';
import { countedFromNow, sharedBackend, subscribeFamily, workRecord } from '@rigcal/node-support';
import { announce, eventsOf, topics, type EventOf, type RigSensor } from '@rigcal/protocol';
import {
  concat,
  defer,
  finalize,
  from,
  groupBy,
  map,
  merge,
  mergeAll,
  mergeMap,
  takeWhile,
  type Observable,
} from 'rxjs';
import { Follower } from './follower';
import type { Parameters } from './parameters';

/** So many scans are read ahead while the backend opens. */
const MOST_EARLY = 64;

type Input = PointCloud2 | EventOf<'rig' | 'ingestion_ended'> | 'opened';

/** A LiDAR's next scan or, with none, its end. */
interface Step {
  readonly sensor: RigSensor;
  readonly scan?: PointCloud2;
}

/** Puts the inputs in order. A scan waits until its sensor has been announced, as topics can overtake each other. */
class Steps {
  isFinished = false;
  private readonly lidars = new Map<string, { sensor: RigSensor; isFollowed: boolean; scans: number }>();
  private readonly waiting: PointCloud2[] = [];
  private counts: Readonly<Record<string, number>> | undefined;
  private isOpen = false;

  constructor(private readonly referenceOnly: boolean) {}

  after(input: Input): Step[] {
    if (input === 'opened') this.isOpen = true;
    else if ('event' in input) this.learn(input);
    else this.waiting.push(input);
    if (!(this.isOpen ||= this.waiting.length >= MOST_EARLY)) return [];
    const steps: Step[] = [];
    for (const scan of this.waiting.splice(0)) {
      const lidar = this.lidars.get(scan.header.frame_id);
      if (lidar) lidar.scans++;
      else this.waiting.push(scan);
      if (lidar?.isFollowed) steps.push({ sensor: lidar.sensor, scan });
    }
    const { counts } = this;
    const lidars = [...this.lidars.values()];
    this.isFinished = counts !== undefined && lidars.every(({ sensor, scans }) => scans >= (counts[sensor.name] ?? 0));
    return this.isFinished ? [...steps, ...lidars.map(({ sensor }) => ({ sensor }))] : steps;
  }

  private learn(event: EventOf<'rig' | 'ingestion_ended'>): void {
    if (event.event === 'ingestion_ended') this.counts = event.counts;
    for (const sensor of event.sensors) {
      if (sensor.timing === undefined || this.lidars.has(sensor.name)) continue;
      const isFollowed = !this.referenceOnly || sensor.name === event.reference;
      this.lidars.set(sensor.name, { sensor, isFollowed, scans: 0 });
    }
  }
}

/** Each LiDAR has a lane of its own, so that the host works for one while the device works for another. */
export const followRecording = (context: NodeContext<Parameters>): Observable<Publication> =>
  defer(() => {
    const steps = new Steps(context.parameters.reference_only);
    const followers = new Map<string, Follower>();
    const opened = sharedBackend(context).then(countedFromNow);
    const workOf = (compute: Compute) => workRecord('gpu_odometry', compute, context.parameters);
    // As of the latest scan: by the time the end of the bag is heard of, other nodes may be at work on the backend.
    let work: EventOf<'work_done'> | undefined;

    async function take({ sensor, scan }: Step): Promise<Publication[]> {
      const compute = await opened;
      if (followers.size === 0) enterStage('reading and odometry');
      const follower = followers.get(sensor.name) ?? new Follower(compute, sensor);
      followers.set(sensor.name, follower);
      if (!scan) return follower.finish();
      const publications = await follower.add(scan);
      work = workOf(compute);
      return publications;
    }

    const motions = merge(
      subscribeFamily(context, topics.points).pipe(map(({ message }) => message)),
      eventsOf(context, 'rig', 'ingestion_ended'),
      from(opened).pipe(map(() => 'opened' as const)),
    ).pipe(
      map((input) => steps.after(input)),
      takeWhile(() => !steps.isFinished, true),
      mergeAll(),
      groupBy(({ sensor }) => sensor.name),
      mergeMap(context.sequentially(take)),
    );
    const done = defer(async () => announce(work ?? workOf(await opened)));
    return concat(motions, done).pipe(finalize(() => followers.forEach(({ odometry }) => odometry[Symbol.dispose]())));
  });
