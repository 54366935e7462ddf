import { conjugate, range, rotate, vec3At, type Pose } from '@rigcal/geometry';
import { publication, type Publication } from '@rigcal/graph';
import { addSeconds, fromNanoseconds, toPoseMessage, toVector3 } from '@rigcal/messages';
import type { SweepMotion } from '@rigcal/odometry';
import { odometryFrame, topics } from '@rigcal/protocol';

/** ROS gives a twist, and so its covariance, in the moving frame. */
function bodyTwist({ pose, twist, twistCovariance }: SweepMotion) {
  const toBody = conjugate(pose.rotation);
  const turned = (six: readonly number[]) => [...rotate(toBody, vec3At(six)), ...rotate(toBody, vec3At(six, 3))];
  const rows = range(6).map((row) => turned(twistCovariance.slice(6 * row, 6 * row + 6)));
  const [linear, angular] = [0, 3].map((at) => toVector3(rotate(toBody, vec3At(twist, at))));
  return {
    twist: { linear, angular },
    covariance: range(6).flatMap((column) => turned(rows.map((row) => row[column]))),
  };
}

export function motionMessages(sensor: string, stamp: bigint, motion: SweepMotion): Publication[] {
  const stamped = (seconds: number, pose: Pose) => ({
    header: { stamp: fromNanoseconds(addSeconds(stamp, seconds)), frame_id: odometryFrame(sensor) },
    pose: toPoseMessage(pose),
  });
  const begin = stamped(0, motion.begin);
  const { header } = begin;
  return [
    publication(topics.odometry.of(sensor), {
      header,
      child_frame_id: sensor,
      pose: { pose: toPoseMessage(motion.pose), covariance: motion.poseCovariance },
      twist: bodyTwist(motion),
    }),
    publication(topics.sweep.of(sensor), {
      header,
      poses: motion.duration > 0 ? [begin, stamped(motion.duration, motion.end)] : [begin],
    }),
  ];
}
