import { firstAfter, referenceTime, timesWithin } from '@rigcal/estimation';
import type { Estimate, ImuSample, Track } from '@rigcal/estimation';
import {
  add,
  addScaled,
  compose,
  leastBy,
  norm,
  normalize,
  quantile,
  rotate,
  scale,
  subtract,
  ZERO,
} from '@rigcal/geometry';
import type { Vec3 } from '@rigcal/geometry';

/** Forces are averaged over this many seconds each way, and compared with those of the window just before. */
const HALF_SPAN = 1;
const STEP = 0.5;
const APART = (2 * HALF_SPAN) / STEP;
/** A tilt counts from this many radians, and this many times the usual change between two windows. */
const LEAST_TILT = { angle: 0.005, contrast: 8 };

/** Which way is up in odometry's world by the IMU's account, around a time on the IMU's clock. */
function upward(track: Track, window: readonly ImuSample[], time: number, estimate: Estimate): Vec3 {
  const { calibration, biases } = estimate;
  const poseAt = (at: number) => compose(track.poseAt(referenceTime(calibration, at)), calibration.mount);
  let [felt, total] = [ZERO, 0];
  for (const sample of window) {
    // A second difference of position is the acceleration averaged under this triangle.
    const weight = HALF_SPAN - Math.abs(sample.time - time);
    const force = subtract(sample.force, biases?.accelerometer ?? ZERO);
    [felt, total] = [addScaled(felt, rotate(poseAt(sample.time).rotation, force), weight), total + weight];
  }
  const [back, here, ahead] = [-HALF_SPAN, 0, HALF_SPAN].map((shift) => poseAt(time + shift).translation);
  return normalize(addScaled(scale(felt, 1 / total), addScaled(add(back, ahead), here, -2), -1 / HALF_SPAN ** 2));
}

/**
 * When, on its own clock, an IMU tipped on its mount later than `after` on the track's. Gravity shows that even while
 * the rig moves too little to be calibrated. Only a sudden change counts, since odometry's own level drifts.
 */
export function findTilt(
  track: Track,
  samples: readonly ImuSample[],
  estimate: Estimate,
  after: number,
): number | undefined {
  const times = samples.map(({ time }) => time);
  const { timeOffset } = estimate.calibration;
  const levels = timesWithin({ from: track.from - timeOffset, to: track.to - timeOffset }, STEP, HALF_SPAN)
    .map((time) => ({
      time,
      window: samples.slice(firstAfter(times, time - HALF_SPAN), firstAfter(times, time + HALF_SPAN)),
    }))
    .filter(({ window }) => window.length > 2 && window[window.length - 1].time - window[0].time > 1.5 * HALF_SPAN)
    .map(({ time, window }) => ({ time, up: upward(track, window, time, estimate) }));
  const changes = levels
    .slice(APART)
    .map(({ time, up }, index) => ({ time, by: norm(subtract(up, levels[index].up)) }));
  const usual = quantile(
    changes.map(({ by }) => by),
    0.25,
  );
  const tilts = changes.filter(
    ({ time, by }) => time + timeOffset > after && by > Math.max(LEAST_TILT.angle, LEAST_TILT.contrast * usual),
  );
  return tilts.length > 0 ? leastBy(tilts, ({ by }) => -by).time - HALF_SPAN : undefined;
}
