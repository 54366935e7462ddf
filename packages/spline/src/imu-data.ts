import { trackThrough, type ImuSample, type Track } from '@rigcal/estimation';
import {
  add,
  expRotation,
  IDENTITY,
  median,
  multiplyQuat,
  range,
  robustStd,
  scale,
  ZERO,
  type Pose,
} from '@rigcal/geometry';

/** The standard deviation of a sample on each axis: three rates, then three forces. */
export type ImuNoise = readonly number[];

export const channel = ({ rate, force }: Pick<ImuSample, 'rate' | 'force'>, index: number): number =>
  index < 3 ? rate[index] : force[index - 3];

/** How much each channel varies over the recording. */
export const signalSpread = (samples: readonly ImuSample[]): ImuNoise =>
  range(6).map((index) => {
    const values = samples.map((sample) => channel(sample, index));
    const centre = median(values);
    return robustStd(values.map((value) => value - centre));
  });

/** The orientation the gyro alone gives. It drifts, so use short spans. */
export function gyroTrack(samples: readonly ImuSample[]): Track {
  const poses: Pose[] = [IDENTITY];
  samples.slice(1).forEach(({ time, rate }, index) => {
    const meanRate = scale(add(rate, samples[index].rate), 0.5);
    poses.push({
      translation: ZERO,
      rotation: multiplyQuat(poses[index].rotation, expRotation(scale(meanRate, time - samples[index].time))),
    });
  });
  return trackThrough(
    samples.map(({ time }) => time),
    poses,
  );
}
