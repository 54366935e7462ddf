import type { BackendChoice } from '@rigcal/compute';
import { sheddingLoad, type NodeContext, type Publication } from '@rigcal/graph';
import { toNanoseconds, type PointCloud2 } from '@rigcal/messages';
import { interrupts, sharedBackend, subscribeFamily } from '@rigcal/node-support';
import { Drops, heartbeat, liveRig, topics, type Health, type RigSensor } from '@rigcal/protocol';
import { defer, finalize, ignoreElements, map, merge, tap, type Observable } from 'rxjs';
import { Follower } from './follower';

/** Scans that have overtaken the rig's description wait for it, but no more of them than this. */
const MOST_EARLY = 60;

interface Lidar {
  follower?: Follower;
  last?: bigint;
  tracked: number;
  readonly early: PointCloud2[];
  readonly drops: Drops;
}

/** Follows every LiDAR for as long as it publishes, and from scratch after each break in its stamps. */
class LiveOdometry {
  sensors: readonly RigSensor[] = [];
  private readonly lidars = new Map<string, Lidar>();

  constructor(private readonly context: NodeContext<{ readonly backend: BackendChoice }>) {}

  lidar(name: string): Lidar {
    const lidar = this.lidars.get(name) ?? { tracked: 0, early: [], drops: new Drops() };
    this.lidars.set(name, lidar);
    return lidar;
  }

  async take(scan: PointCloud2): Promise<Publication[]> {
    const name = scan.header.frame_id;
    const lidar = this.lidar(name);
    const sensor = this.sensors.find((each) => each.name === name && each.timing !== undefined);
    if (lidar.early.push(scan) > MOST_EARLY) {
      lidar.early.shift();
      lidar.drops.add();
    }
    if (!sensor) return [];
    const compute = await sharedBackend(this.context);
    const publications = [];
    for (const message of lidar.early.splice(0)) {
      const stamp = toNanoseconds(message.header.stamp);
      if (!lidar.follower || interrupts(lidar.last, stamp)) {
        lidar.follower?.odometry[Symbol.dispose]();
        lidar.follower = new Follower(compute, sensor);
      }
      lidar.last = stamp;
      publications.push(...(await lidar.follower.add(message)));
      lidar.tracked++;
    }
    return publications;
  }

  health(backend: string): Health[] {
    const lidars = [...this.lidars].map(([subject, { follower, tracked, drops }]): Health => {
      const values = { scans: tracked, dropped: drops.count };
      const overload = 'overloaded, and dropping scans: lower max_points, or give this node a GPU';
      if (drops.areRecent) return { subject, level: 'warning', message: overload, values };
      const held = 'its clouds have no point times: move the rig briskly, so that their timing shows';
      return { subject, level: 'ok', message: follower?.isHoldingBack ? held : 'tracking', values };
    });
    const message = lidars.length > 0 ? `running on ${backend}` : 'waiting for scans from scan_ingest';
    return [{ level: 'ok', message }, ...lidars];
  }

  dispose(): void {
    for (const { follower } of this.lidars.values()) follower?.odometry[Symbol.dispose]();
  }
}

export const followLive = (context: NodeContext<{ readonly backend: BackendChoice }>): Observable<Publication> =>
  defer(() => {
    const odometry = new LiveOdometry(context);
    let backend = context.parameters.backend as string;
    const opened = defer(() => sharedBackend(context)).pipe(
      tap((compute) => (backend = `${compute.backend} (${compute.adapter})`)),
    );
    const rig = liveRig(context).pipe(tap(({ sensors }) => (odometry.sensors = sensors)));
    const motions = subscribeFamily(context, topics.points).pipe(
      map(({ message }) => message),
      sheddingLoad(
        context,
        { queueOf: ({ header }) => header.frame_id, onDrop: (name) => odometry.lidar(name).drops.add() },
        (scan) => odometry.take(scan),
      ),
    );
    return merge(
      merge(opened, rig).pipe(ignoreElements()),
      motions,
      heartbeat(context, () => odometry.health(backend)),
    ).pipe(finalize(() => odometry.dispose()));
  });
