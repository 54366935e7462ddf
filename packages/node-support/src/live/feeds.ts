import type { NodeContext } from '@rigcal/graph';
import { fromScanMessage, toNanoseconds } from '@rigcal/messages';
import { topics, type RigSensor } from '@rigcal/protocol';
import { defer, filter, map, merge, type Observable } from 'rxjs';
import { oneEach, subscribeFamily } from '../capture';
import { sampleScan } from '../lidar-log';
import { ScanJoin } from './recent';
import type { Kept } from './stretch';

export interface Arrival {
  readonly token: string;
  readonly item: Kept;
}

/** Each wanted LiDAR's scans once they have their odometry, and every IMU's readings if IMUs are the kind in hand. */
export const arrivals = (
  context: NodeContext<unknown>,
  kind: RigSensor['kind'],
  wantsLidar: (token: string) => boolean,
): Observable<Arrival> =>
  defer(() => {
    const joins = oneEach(() => new ScanJoin());
    let scans = 0;
    const parts = merge(
      subscribeFamily(context, topics.points).pipe(
        filter(({ token }) => wantsLidar(token)),
        map(({ token, message }) => ({
          token,
          message,
          part: { returns: sampleScan(fromScanMessage(message), scans++) },
        })),
      ),
      subscribeFamily(context, topics.sweep).pipe(map((each) => ({ ...each, part: { sweep: each.message } }))),
      subscribeFamily(context, topics.odometry).pipe(map((each) => ({ ...each, part: { odometry: each.message } }))),
    );
    const joined = parts.pipe(
      map(({ token, message, part }) => ({ token, item: joins(token).add(message.header, part) })),
      filter((arrival): arrival is typeof arrival & Arrival => arrival.item !== undefined),
    );
    if (kind === 'lidar') return joined;
    const readings = subscribeFamily(context, topics.imu).pipe(
      map(({ token, message: { header, angular_velocity, linear_acceleration } }) => ({
        token,
        item: { stamp: toNanoseconds(header.stamp), header, angular_velocity, linear_acceleration },
      })),
    );
    return merge(joined, readings);
  });
