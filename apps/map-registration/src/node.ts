import { lidarWithin, noEstimate, trackThrough, type Estimate } from '@rigcal/estimation';
import { defineNode, type NodeContext, type Publication } from '@rigcal/graph';
import { fromPoseMessage, secondsBetween, toNanoseconds, type Path } from '@rigcal/messages';
import {
  calibrationParameters,
  calibrationTopics,
  captureRecording,
  hintFor,
  limitsOf,
  sensorResult,
  sharedBackend,
  workDone,
} from '@rigcal/node-support';
import type { CalibrationParameters, Capture } from '@rigcal/node-support';
import { announce, topics } from '@rigcal/protocol';
import { registerRig } from '@rigcal/registration';
import { forkJoin, take } from 'rxjs';
import { publishViews } from './views';

async function* solve(
  context: NodeContext<CalibrationParameters>,
  capture: Capture,
  { poses }: Path,
): AsyncIterable<Publication> {
  const compute = await sharedBackend(context);
  const log = capture.lidar(capture.reference);
  const publish = (...result: Parameters<typeof sensorResult>) =>
    calibrationTopics(sensorResult(...result), capture.reference.name, log.origin);
  const lidars = [];
  for (const sensor of capture.sensors.filter(({ kind }) => kind === 'lidar')) {
    const lidar = capture.lidar(sensor);
    const originGap = lidar.count > 0 ? secondsBetween(lidar.origin, log.origin) : 0;
    const hint = hintFor(sensor, originGap);
    if (lidar.count > 0) lidars.push({ name: sensor.name, sensor, originGap, hint, data: lidar.data() });
    else yield* publish(sensor, noEstimate(hint, 'It sent no usable scan.'), originGap);
  }
  const track = trackThrough(
    poses.map(({ header }) => secondsBetween(log.origin, toNanoseconds(header.stamp))),
    poses.map(({ pose }) => fromPoseMessage(pose)),
  );
  const { returns } = lidarWithin(log.data(), track);
  let estimates: Estimate[] = [];
  if (lidars.length > 0) {
    yield announce({ event: 'progress', task: 'Placing the LiDARs', fraction: 0 });
    estimates = await registerRig(compute, {
      method: 'map',
      limits: limitsOf(context.parameters),
      reference: { returns, track },
      lidars,
    });
    for (const [index, { sensor, originGap }] of lidars.entries()) yield* publish(sensor, estimates[index], originGap);
    yield announce({ event: 'progress', task: 'Placing the LiDARs', fraction: 1 });
  }
  const placed = lidars.map((lidar, index) => ({ ...lidar, estimate: estimates[index] }));
  yield* publishViews(compute, log.origin, { name: capture.reference.name, data: { returns, track } }, placed);
  yield workDone('map_registration', compute, context.parameters);
}

export const mapRegistration = defineNode({
  executable: 'map_registration',
  parameters: calibrationParameters,
  run: (context) =>
    forkJoin([captureRecording(context), context.subscribe(topics.trajectory).pipe(take(1))]).pipe(
      context.sequentially(([capture, trajectory]) => solve(context, capture, trajectory)),
    ),
});
