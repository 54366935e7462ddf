import {
  alignMotions,
  centred,
  firstAfter,
  motionBetween,
  searchClock,
  presumedOffset,
  timesWithin,
  type Hint,
  type Track,
  type VectorPair,
  type ImuSample,
} from '@rigcal/estimation';
import {
  add,
  addScaled,
  BASIS,
  clamp,
  conjugate,
  logRotation,
  meanVector,
  normalize,
  range,
  rotate,
  scale,
  subtract,
  transform,
  vec3At,
  ZERO,
  type Vec3,
} from '@rigcal/geometry';
import { gyroTrack } from './imu-data';
import { GRAVITY, type ImuState } from './imu-state';

/** Odometry is differenced over this many seconds each way, to see past its noise. */
const HALF_SPAN = 0.4;
const STEP = 0.1;
/** Of the lever arm, of gravity and of the accelerometer's bias. */
const SPREADS = [2, 100, 0.3].flatMap((spread) => [spread, spread, spread]);
const SECONDS_PER_BIAS_KNOT = 6;
const MOST_BIAS_KNOTS = 8;
const LEAST_PAIRS = 10;

/** A second difference of position is exactly the acceleration averaged under a triangular window. */
function accelerationPair(
  reference: Track,
  gyro: Track,
  window: readonly ImuSample[],
  time: number,
  timeOffset: number,
): VectorPair {
  const centre = time + timeOffset;
  const [back, ahead] = [-HALF_SPAN, HALF_SPAN].map((shift) => motionBetween(reference, centre, centre + shift));
  const bend = (point: Vec3) =>
    scale(addScaled(add(transform(back, point), transform(ahead, point)), point, -2), 1 / HALF_SPAN ** 2);
  const weights = window.map((sample) => HALF_SPAN - Math.abs(sample.time - time));
  const total = weights.reduce((a, b) => a + b);
  const force = window.reduce(
    (sum, sample, i) =>
      addScaled(sum, rotate(motionBetween(gyro, time, sample.time).rotation, sample.force), weights[i] / total),
    ZERO,
  );
  const toBody = conjugate(reference.poseAt(centre).rotation);
  const columns = [
    ...BASIS.map((axis) => subtract(bend(axis), bend(ZERO))),
    ...BASIS.map((axis) => scale(rotate(toBody, axis), -1)),
    ...BASIS,
  ];
  return { reference: bend(ZERO), sensor: force, columns };
}

/** A start from nothing: the clock from how fast both turn, then the mount and gravity from what both felt. */
export function startImu(
  reference: Track,
  samples: readonly ImuSample[],
  hint: Hint,
): { start: ImuState; clockMatched: boolean } | undefined {
  const gyro = gyroTrack(samples);
  const matched = searchClock(reference, gyro, hint.timeOffset);
  const timeOffset = matched ?? presumedOffset(reference, gyro, hint.timeOffset);
  const shared = {
    from: Math.max(gyro.from, reference.from - timeOffset),
    to: Math.min(gyro.to, reference.to - timeOffset),
  };
  const times = samples.map(({ time }) => time);
  const windows = timesWithin(shared, STEP, HALF_SPAN)
    .map((time) => ({
      time,
      window: samples.slice(firstAfter(times, time - HALF_SPAN), firstAfter(times, time + HALF_SPAN)),
    }))
    .filter(
      ({ time, window }) =>
        window.length > 2 && Math.min(time - window[0].time, window[window.length - 1].time - time) > HALF_SPAN / 2,
    );
  if (windows.length < LEAST_PAIRS) return undefined;

  const rateOver = (track: Track, time: number) =>
    scale(logRotation(motionBetween(track, time - HALF_SPAN / 2, time + HALF_SPAN / 2).rotation), 1 / HALF_SPAN);
  const turns = windows.map(({ time }) => ({
    reference: rateOver(reference, time + timeOffset),
    sensor: rateOver(gyro, time),
  }));
  const moves = windows.map(({ time, window }) => accelerationPair(reference, gyro, window, time, timeOffset));
  // Without turns gravity is constant in both frames, so what varies about the mean is the same acceleration.
  const headings = matched === undefined ? centred(moves) : [];
  const { rotation, unknowns } = alignMotions({ turns: centred(turns), moves, headings, spreads: SPREADS });

  const gyroBias = meanVector(turns.map((pair) => subtract(pair.sensor, rotate(conjugate(rotation), pair.reference))));
  const bias = [...gyroBias, ...rotate(conjugate(rotation), vec3At(unknowns, 6))];
  const start = {
    calibration: { mount: { rotation, translation: vec3At(unknowns) }, timeOffset, timeDrift: 0 },
    gravity: scale(normalize(vec3At(unknowns, 3)), GRAVITY.strength),
    scales: range(6).map(() => 0),
    biases: range(clamp(Math.round((shared.to - shared.from) / SECONDS_PER_BIAS_KNOT) + 1, 2, MOST_BIAS_KNOTS)).map(
      () => bias,
    ),
    biasSpan: shared,
  };
  return { start, clockMatched: matched !== undefined };
}
