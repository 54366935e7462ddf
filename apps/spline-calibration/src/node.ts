import { chooseSpan, lidarWithin, timesWithin, type Track } from '@rigcal/estimation';
import { defineNode, publication, type NodeContext, type Publication } from '@rigcal/graph';
import { addSeconds, fromNanoseconds, secondsBetween, toPoseMessage, type Path } from '@rigcal/messages';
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
import { announce, odometryFrame, topics } from '@rigcal/protocol';
import { calibrateImus } from '@rigcal/spline';

/** Close enough that straight lines between the poses lose nothing. */
const TRAJECTORY_STEP = 0.005;

function trajectoryMessage(track: Track, origin: bigint, frame_id: string): Path {
  const header = (time: number) => ({ stamp: fromNanoseconds(addSeconds(origin, time)), frame_id });
  return {
    header: header(track.to),
    poses: timesWithin(track, TRAJECTORY_STEP).map((time) => ({
      header: header(time),
      pose: toPoseMessage(track.poseAt(time)),
    })),
  };
}

async function* solve(context: NodeContext<CalibrationParameters>, capture: Capture): AsyncIterable<Publication> {
  yield announce({ event: 'progress', task: 'Fitting the trajectory', fraction: 0 });
  const compute = await sharedBackend(context);
  const log = capture.lidar(capture.reference);
  const whole = log.data();
  const imus = capture.sensors
    .filter(({ kind }) => kind === 'imu')
    .map((sensor) => {
      const imu = capture.imu(sensor);
      const originGap = imu.count > 0 ? secondsBetween(imu.origin, log.origin) : 0;
      return { sensor, originGap, samples: imu.data(), hint: hintFor(sensor, originGap) };
    });
  const reference = lidarWithin(whole, chooseSpan(whole.track));
  const { trajectory, estimates } = await calibrateImus(compute, {
    reference,
    imus,
    limits: limitsOf(context.parameters),
  });
  for (const [index, { sensor, originGap }] of imus.entries()) {
    yield* calibrationTopics(sensorResult(sensor, estimates[index], originGap), capture.reference.name, log.origin);
  }
  yield announce({ event: 'progress', task: 'Fitting the trajectory', fraction: 1 });
  yield workDone('spline_calibration', compute, context.parameters);
  yield publication(
    topics.trajectory,
    trajectoryMessage(trajectory, log.origin, odometryFrame(capture.reference.name)),
  );
}

export const splineCalibration = defineNode({
  executable: 'spline_calibration',
  parameters: calibrationParameters,
  run: (context) => captureRecording(context).pipe(context.sequentially((capture) => solve(context, capture))),
});
