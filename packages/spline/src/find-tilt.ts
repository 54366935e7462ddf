import { referenceTime, type Estimate, type ImuSample, type Track } from '@rigcal/estimation';
import { compose, leastBy, norm, normalize, quantile, subtract, ZERO } from '@rigcal/geometry';
import { bend, feltForces } from './felt-force';

/** Forces are averaged over this many seconds each way, and compared with those of the window just before. */
const HALF_SPAN = 1;
const STEP = 0.5;
const APART = (2 * HALF_SPAN) / STEP;
/** A tilt counts from this many radians, and this many times the usual change between two windows. */
const LEAST_TILT = { angle: 0.005, contrast: 8 };
/** A window that has lost more than this share of its samples says nothing. */
const MOST_LOST = 0.1;

/** Where the IMU feels up to be, and by how many radians the samples that it lost could have changed that. */
function feltLevels(track: Track, samples: readonly ImuSample[], { calibration, biases }: Estimate) {
  const { timeOffset } = calibration;
  const poseAt = (time: number) => compose(track.poseAt(referenceTime(calibration, time)), calibration.mount);
  const windows = feltForces(
    samples.map((sample) => ({ ...sample, force: subtract(sample.force, biases?.accelerometer ?? ZERO) })),
    (time) => poseAt(time).rotation,
    { from: track.from - timeOffset, to: track.to - timeOffset },
    { step: STEP, halfSpan: HALF_SPAN },
  );
  const fullWeight = quantile(
    windows.map(({ weight }) => weight),
    0.75,
  );
  return windows.flatMap(({ time, force, weight, swing }) => {
    const lost = Math.max(0, 1 - weight / fullWeight);
    if (lost > MOST_LOST) return [];
    const [back, here, ahead] = [-HALF_SPAN, 0, HALF_SPAN].map((shift) => poseAt(time + shift).translation);
    const gravity = subtract(force, bend(back, here, ahead, HALF_SPAN));
    return { time, up: normalize(gravity), doubt: (lost * swing) / norm(gravity) };
  });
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
  const levels = feltLevels(track, samples, estimate);
  const changes = levels.slice(APART).map(({ time, up, doubt }, index) => ({
    time,
    by: norm(subtract(up, levels[index].up)),
    doubt: doubt + levels[index].doubt,
  }));
  const usual = quantile(
    changes.map(({ by }) => by),
    0.25,
  );
  const least = Math.max(LEAST_TILT.angle, LEAST_TILT.contrast * usual);
  const tilts = changes.filter(
    ({ time, by, doubt }) => time + estimate.calibration.timeOffset > after && by > least + doubt,
  );
  return tilts.length > 0 ? leastBy(tilts, ({ by }) => -by).time - HALF_SPAN : undefined;
}
