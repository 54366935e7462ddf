import { enterStage, type Compute } from '@rigcal/compute';
import { chooseSpan, lidarWithin, timesWithin, type Track } from '@rigcal/estimation';
import { publication } from '@rigcal/graph';
import { addSeconds, fromNanoseconds, toPoseMessage, type Path } from '@rigcal/messages';
import { hintFor, limitsOf, originGapOf, sensorResult, workRecord, type Solved, type Task } from '@rigcal/node-support';
import { odometryFrame, topics } from '@rigcal/protocol';
import { calibrateImus, followImus } from '@rigcal/spline';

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

/** Places the IMUs, and refines the reference's trajectory. */
export async function* solve(compute: Compute, { capture, parameters }: Task): AsyncIterable<Solved> {
  enterStage('first guesses');
  yield { event: 'progress', task: 'Fitting the trajectory', fraction: 0 };
  const log = capture.lidar(capture.reference);
  const whole = log.data();
  const imus = capture.sensors
    .filter(({ kind }) => kind === 'imu')
    .map((sensor) => {
      const imu = capture.imu(sensor);
      const originGap = originGapOf(imu, log);
      return { sensor, originGap, samples: imu.data(), hint: hintFor(sensor, originGap) };
    });
  const span = chooseSpan(whole);
  const reference = lidarWithin(whole, span);
  if (Number.isFinite(span.from) || Number.isFinite(span.to)) {
    const [from, to] = [reference.track.from, reference.track.to].map((time) => (time - whole.track.from).toFixed(0));
    const text = `calibrating on seconds ${from} to ${to} of ${capture.reference.name}, its latest lively stretch without a gap`;
    yield { event: 'notice', level: 'info', text };
  }
  const rig = { reference: whole, imus, limits: limitsOf(parameters) };
  const { trajectory, estimates: inStretch } = await calibrateImus(compute, { ...rig, reference });
  const estimates = await followImus(compute, rig, span.to, inStretch);
  enterStage('results');
  for (const [index, { sensor, originGap }] of imus.entries()) {
    yield sensorResult(sensor, estimates[index], originGap, { origin: log.origin });
  }
  yield { event: 'progress', task: 'Fitting the trajectory', fraction: 1 };
  yield workRecord('spline_calibration', compute, parameters);
  yield publication(
    topics.trajectory,
    trajectoryMessage(trajectory, log.origin, odometryFrame(capture.reference.name)),
  );
}
