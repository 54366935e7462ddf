import { referenceTime, type Estimate, type ImuSample, type Track } from '@rigcal/estimation';
import { compose, leastBy, norm, normalize, quantile, subtract, ZERO } from '@rigcal/geometry';
import { bend, feltForces } from './felt-force';

/** Forces are averaged over this many seconds each way, and compared with those of the window just before. */
const HALF_SPAN = 1;
const STEP = 0.5;
const APART = (2 * HALF_SPAN) / STEP;
/** A tilt counts from this many radians, and this many times the usual change between two windows. */
const LEAST_TILT = { angle: 0.005, contrast: 8 };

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
  const { calibration, biases } = estimate;
  const { timeOffset } = calibration;
  const poseAt = (time: number) => compose(track.poseAt(referenceTime(calibration, time)), calibration.mount);
  const levels = feltForces(
    samples.map((sample) => ({ ...sample, force: subtract(sample.force, biases?.accelerometer ?? ZERO) })),
    (time) => poseAt(time).rotation,
    { from: track.from - timeOffset, to: track.to - timeOffset },
    { step: STEP, halfSpan: HALF_SPAN },
  ).map(({ time, force }) => {
    const [back, here, ahead] = [-HALF_SPAN, 0, HALF_SPAN].map((shift) => poseAt(time + shift).translation);
    return { time, up: normalize(subtract(force, bend(back, here, ahead, HALF_SPAN))) };
  });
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
