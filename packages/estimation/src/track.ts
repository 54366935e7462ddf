import { clamp, interpolate, type Pose } from '@rigcal/geometry';

export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Where a sensor was, over a span of its own time. */
export interface Track extends Span {
  poseAt(time: number): Pose;
}

/** The index of the first of some rising times that is later than `time`, or their count. */
export function firstAfter(times: readonly number[], time: number): number {
  let low = 0;
  for (let high = times.length; low < high;) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Interpolates between poses at rising times, and carries the outermost motion on past the ends. */
export function trackThrough(times: readonly number[], poses: readonly Pose[]): Track {
  const poseAt = (time: number): Pose => {
    if (times.length === 1) return poses[0];
    const high = clamp(firstAfter(times, time), 1, times.length - 1);
    const low = high - 1;
    return interpolate(poses[low], poses[high], clamp((time - times[low]) / (times[high] - times[low]), -2, 3));
  };
  return { from: times[0], to: times[times.length - 1], poseAt };
}

/** Times a step apart, no nearer than `margin` to either end of a span. */
export const timesWithin = ({ from, to }: Span, step: number, margin = 0): number[] =>
  Array.from(
    { length: Math.max(0, Math.floor((to - from - 2 * margin) / step) + 1) },
    (_, index) => from + margin + index * step,
  );
