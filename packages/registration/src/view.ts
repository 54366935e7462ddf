import { samplePath, type Compute } from '@rigcal/compute';
import { motionBetween, placeReturns, returnsWithin, thinReturns, type TrackedReturns } from '@rigcal/estimation';

const PATH_STEP = 0.02;

/** x, y, z and a weight of one, for the returns around one instant, in the sensor's frame at that instant. */
export function viewAround(
  compute: Compute,
  { returns, track }: TrackedReturns,
  time: number,
  halfSpan: number,
  most: number,
): Promise<Float32Array> {
  const [from, to] = [Math.max(time - halfSpan, track.from - 0.1), Math.min(time + halfSpan, track.to + 0.1)];
  const near = returnsWithin(returns, { from: time - halfSpan, to: time + halfSpan });
  const path = samplePath(from, to, PATH_STEP, (at) => motionBetween(track, time, at));
  return placeReturns(compute, thinReturns(near, most), path);
}
