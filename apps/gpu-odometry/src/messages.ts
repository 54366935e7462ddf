import { conjugate, rotate, toMatrix, vec3At, type Pose } from '@rigcal/geometry';
import { publication, type Publication } from '@rigcal/graph';
import { addSeconds, fromNanoseconds, toPoseMessage, toVector3 } from '@rigcal/messages';
import type { SweepMotion } from '@rigcal/odometry';
import { odometryFrame, topics } from '@rigcal/protocol';
import { Matrix } from 'ml-matrix';

/** ROS gives a twist, and so its covariance, in the moving frame. */
function bodyTwist({ begin, twist, twistCovariance }: SweepMotion) {
  const toBody = conjugate(begin.rotation);
  const block = Matrix.from1DArray(3, 3, toMatrix(toBody));
  const both = Matrix.zeros(6, 6).setSubMatrix(block, 0, 0).setSubMatrix(block, 3, 3);
  const [linear, angular] = [0, 3].map((at) => toVector3(rotate(toBody, vec3At(twist, at))));
  return {
    twist: { linear, angular },
    covariance: both
      .mmul(Matrix.from1DArray(6, 6, twistCovariance))
      .mmul(both.transpose())
      .to1DArray(),
  };
}

export function motionMessages(sensor: string, stamp: bigint, motion: SweepMotion): Publication[] {
  const stamped = (seconds: number, pose: Pose) => ({
    header: { stamp: fromNanoseconds(addSeconds(stamp, seconds)), frame_id: odometryFrame(sensor) },
    pose: toPoseMessage(pose),
  });
  const begin = stamped(0, motion.begin);
  const { header, pose } = begin;
  return [
    publication(topics.odometry.of(sensor), {
      header,
      child_frame_id: sensor,
      pose: { pose, covariance: motion.poseCovariance },
      twist: bodyTwist(motion),
    }),
    publication(topics.sweep.of(sensor), {
      header,
      poses: motion.duration > 0 ? [begin, stamped(motion.duration, motion.end)] : [begin],
    }),
  ];
}
