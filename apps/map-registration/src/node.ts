import { defineNode, type NodeContext, type Publication } from '@rigcal/graph';
import { addSeconds, secondsBetween, toNanoseconds, type Path } from '@rigcal/messages';
import { calibrateLive, calibratorParameters, captureRecording, solveRecording } from '@rigcal/node-support';
import type { CalibratorParameters, LiveCalibrator, Trigger } from '@rigcal/node-support';
import { topics } from '@rigcal/protocol';
import { recheckLidars } from '@rigcal/registration';
import { forkJoin, ignoreElements, merge, take, tap, type Observable } from 'rxjs';
import { solve } from './solve';

/** A trajectory is of use when it runs alongside this many seconds of the data. */
const LEAST_SHARED = 2.5;

const lidars: LiveCalibrator = {
  kind: 'lidar',
  solver: new URL('map-solver.js', import.meta.url),
  seconds: { reference: 5, sensor: 0.85 },
  recheck(compute, capture, sensors) {
    const log = capture.lidar(capture.reference);
    const placed = sensors.map((tracked) => {
      const lidar = capture.lidar(tracked.sensor);
      return {
        returns: lidar.data().returns,
        calibration: tracked.calibration(secondsBetween(lidar.origin, log.origin)),
      };
    });
    return recheckLidars(compute, log.data(), placed);
  },
};

/** Solves once for each new trajectory, or for the newest if they come faster. */
function followTrajectories(context: NodeContext<CalibratorParameters>): Observable<Publication> {
  let unused: Path | undefined;
  const trigger: Trigger = {
    isDue: () => unused !== undefined,
    begin({ reference: { items } }) {
      const { poses, ...rest } = unused as Path;
      unused = undefined;
      const [from, to] = [addSeconds(items[0].stamp, -0.1), addSeconds(items[items.length - 1].stamp, 0.3)];
      const stampOf = ({ header }: Path['poses'][number]) => toNanoseconds(header.stamp);
      const shared = poses.filter((pose) => stampOf(pose) >= from && stampOf(pose) <= to);
      const seconds = shared.length > 0 ? secondsBetween(stampOf(shared[0]), stampOf(shared[shared.length - 1])) : 0;
      return seconds < LEAST_SHARED ? undefined : { trajectory: { ...rest, poses: shared } };
    },
  };
  const trajectories = context.subscribe(topics.trajectory).pipe(tap((trajectory) => (unused = trajectory)));
  return merge(trajectories.pipe(ignoreElements()), calibrateLive(context, lidars, trigger));
}

export const mapRegistration = defineNode({
  executable: 'map_registration',
  parameters: calibratorParameters,
  run(context) {
    if (context.parameters.live) return followTrajectories(context);
    const trajectory = context.subscribe(topics.trajectory).pipe(take(1));
    return forkJoin({ capture: captureRecording(context), trajectory }).pipe(solveRecording(context, solve));
  },
});
