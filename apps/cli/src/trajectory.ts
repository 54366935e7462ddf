import { join } from 'node:path';
import { compose, IDENTITY, invert } from '@rigcal/geometry';
import { fromPoseMessage, InputError, toNanoseconds, type Odometry } from '@rigcal/messages';
import { eventsOf, topics } from '@rigcal/protocol';
import { printable, writeOutput } from '@rigcal/report';
import { forkJoin, map, toArray } from 'rxjs';
import { launchNodes, nodesOnBag, type Launched, type ReplayOptions } from './launch';
import type { OutputOptions } from './options';
import { withProgress } from './progress';
import { outcome } from './replay';
import { claimOutputs, inputsOf } from './spare-inputs';

const TRAJECTORY_FILE = 'trajectory.tum';

/** A double holds today's time only to a quarter of a microsecond, so the digits come from the integer. */
function formatStamp(nanoseconds: bigint): string {
  const digits = String(nanoseconds < 0n ? -nanoseconds : nanoseconds).padStart(10, '0');
  return `${nanoseconds < 0n ? '-' : ''}${digits.slice(0, -9)}.${digits.slice(-9)}`;
}

/** The TUM format, `stamp x y z qx qy qz qw`, in the frame of the first pose. */
export function formatTum(odometry: readonly Odometry[]): string {
  const T_first_world = invert(fromPoseMessage(odometry[0].pose.pose));
  const lines = odometry.map(({ header, pose }, index) => {
    const { translation, rotation } = index === 0 ? IDENTITY : compose(T_first_world, fromPoseMessage(pose.pose));
    const numbers = [...translation.map((value) => value.toFixed(6)), ...rotation.map((value) => value.toFixed(9))];
    return `${formatStamp(toNanoseconds(header.stamp))} ${numbers.join(' ')}\n`;
  });
  return lines.join('');
}

/** The reference LiDAR's odometry, one message for each scan. */
function trackReference(graph: Launched, bag: string): Promise<{ lidar: string; odometry: Odometry[] }> {
  const track = forkJoin([
    eventsOf(graph, 'ingestion_ended'),
    graph.subscribeAll(topics.odometry.type, (topic) => topics.odometry.tokenIn(topic) !== undefined).pipe(toArray()),
  ]).pipe(
    map(([{ reference }, deliveries]) => {
      const { name } = topics.odometry.of(reference);
      const odometry = deliveries.filter(({ topic }) => topic === name).map(({ message }) => message);
      if (odometry.length === 0) throw new InputError(`${bag}: holds no usable scan of ${reference}`);
      return { lidar: reference, odometry };
    }),
  );
  return withProgress(graph.events, outcome(graph, track));
}

export async function writeTrajectory(options: ReplayOptions & OutputOptions): Promise<void> {
  const nodes = nodesOnBag('odometry', options);
  await claimOutputs(options.out, [TRAJECTORY_FILE], inputsOf(nodes));
  const { lidar, odometry } = await trackReference(launchNodes(nodes), options.bag);
  const path = join(options.out, TRAJECTORY_FILE);
  await writeOutput(path, formatTum(odometry));
  console.log(`wrote ${path}: ${odometry.length} poses of ${printable(lidar)}`);
}
