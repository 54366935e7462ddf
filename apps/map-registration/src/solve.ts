import { enterStage, type Compute } from '@rigcal/compute';
import { lidarWithin, noEstimate, trackThrough, type Estimate } from '@rigcal/estimation';
import { fromPoseMessage, secondsBetween, toNanoseconds, type Path } from '@rigcal/messages';
import { hintFor, limitsOf, originGapOf, sensorResult, workRecord, type Solved, type Task } from '@rigcal/node-support';
import { latestMounts, locateKnock, registerRig } from '@rigcal/registration';
import { publishViews } from './views';

/** Places the LiDARs along the reference's trajectory. */
export async function* solve(compute: Compute, { capture, parameters, trajectory }: Task): AsyncIterable<Solved> {
  enterStage('maps');
  const { poses } = trajectory as Path;
  const log = capture.lidar(capture.reference);
  const lidars = [];
  for (const sensor of capture.sensors.filter(({ kind }) => kind === 'lidar')) {
    const lidar = capture.lidar(sensor);
    const originGap = originGapOf(lidar, log);
    const hint = hintFor(sensor, originGap);
    if (lidar.count > 0) lidars.push({ name: sensor.name, sensor, originGap, hint, data: lidar.data() });
    else yield sensorResult(sensor, noEstimate(hint, 'It sent no usable scan.'), originGap);
  }
  const track = trackThrough(
    poses.map(({ header }) => secondsBetween(log.origin, toNanoseconds(header.stamp))),
    poses.map(({ pose }) => fromPoseMessage(pose)),
  );
  const whole = log.data();
  const { returns } = lidarWithin(whole, track);
  let estimates: readonly Estimate[] = [];
  if (lidars.length > 0) {
    yield { event: 'progress', task: 'Placing the LiDARs', fraction: 0 };
    const rig = { method: 'map', limits: limitsOf(parameters), reference: { returns, track }, lidars } as const;
    estimates = await latestMounts(compute, rig, whole, await registerRig(compute, rig));
    for (const [index, { sensor, originGap, data }] of lidars.entries()) {
      const { calibration, movedAt } = estimates[index];
      const knock =
        movedAt === undefined
          ? undefined
          : await locateKnock(compute, { returns, track }, { ...data, calibration, movedAt });
      yield sensorResult(sensor, estimates[index], originGap, { origin: log.origin, knock });
    }
    yield { event: 'progress', task: 'Placing the LiDARs', fraction: 1 };
  }
  enterStage('results');
  const placed = lidars.map((lidar, index) => ({ ...lidar, estimate: estimates[index] }));
  yield* publishViews(compute, log.origin, { name: capture.reference.name, data: { returns, track } }, placed);
  yield workRecord('map_registration', compute, parameters);
}
