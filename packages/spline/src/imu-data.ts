import { trackThrough, type ImuSample, type Track } from '@rigcal/estimation';
import {
  add,
  expRotation,
  IDENTITY,
  median,
  meanVector,
  multiplyQuat,
  range,
  robustStd,
  scale,
  ZERO,
  type Pose,
} from '@rigcal/geometry';

/** The standard deviation of a sample on each axis: three rates, then three forces. */
export type ImuNoise = readonly number[];

/** Not even a simulator's IMU is trusted beyond this, as the spline itself is not exact. */
const LEAST_NOISE = [2e-4, 2e-4, 2e-4, 2e-3, 2e-3, 2e-3];

export const channel = ({ rate, force }: Pick<ImuSample, 'rate' | 'force'>, index: number): number =>
  index < 3 ? rate[index] : force[index - 3];

/** Averages runs of samples about `period` long. That costs the fit nothing it could follow, and removes vibration. */
export function averageSamples(samples: readonly ImuSample[], period: number): ImuSample[] {
  const interval = median(samples.slice(1).map(({ time }, index) => time - samples[index].time));
  const length = Math.max(1, Math.round(period / interval));
  return range(Math.floor(samples.length / length))
    .map((index) => samples.slice(index * length, (index + 1) * length))
    .filter((run) => run[length - 1].time - run[0].time < 2 * length * interval)
    .map((run) => ({
      time: run.reduce((total, { time }) => total + time, 0) / length,
      rate: meanVector(run.map(({ rate }) => rate)),
      force: meanVector(run.map(({ force }) => force)),
    }));
}

/** Third differences cancel the motion and leave the noise, √20 times as large. */
export const ownNoise = (samples: readonly ImuSample[]): ImuNoise =>
  LEAST_NOISE.map((least, index) => {
    const values = samples.map((sample) => channel(sample, index));
    const differences = values.slice(3).map((value, i) => value - 3 * values[i + 2] + 3 * values[i + 1] - values[i]);
    return Math.max(least, robustStd(differences) / Math.sqrt(20));
  });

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
