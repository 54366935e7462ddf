import { alignMotions, centred, matchClocks, motionBetween } from '@rigcal/estimation';
import type { Hint, ImuSample, Track, VectorPair } from '@rigcal/estimation';
import { BASIS, clamp, conjugate, logRotation, meanVector, normalize, range, rotate, scale } from '@rigcal/geometry';
import { subtract, transform, vec3At, ZERO, type Vec3 } from '@rigcal/geometry';
import { bend, feltForces } from './felt-force';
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

/** What the reference's motion around one of its times says that the IMU should feel. */
function expectedForce(reference: Track, time: number): Omit<VectorPair, 'sensor'> {
  const [back, ahead] = [-HALF_SPAN, HALF_SPAN].map((shift) => motionBetween(reference, time, time + shift));
  const accelerationOf = (point: Vec3) => bend(transform(back, point), point, transform(ahead, point), HALF_SPAN);
  const toBody = conjugate(reference.poseAt(time).rotation);
  const atOrigin = accelerationOf(ZERO);
  const columns = [
    ...BASIS.map((axis) => subtract(accelerationOf(axis), atOrigin)),
    ...BASIS.map((axis) => scale(rotate(toBody, axis), -1)),
    ...BASIS,
  ];
  return { reference: atOrigin, columns };
}

/** A start from nothing: the clock from how fast both turn, then the mount and gravity from what both felt. */
export function startImu(
  reference: Track,
  samples: readonly ImuSample[],
  hint: Hint,
): { start: ImuState; clockMatched: boolean } | undefined {
  const gyro = gyroTrack(samples);
  const { timeOffset, fits } = matchClocks(reference, gyro, hint.timeOffset);
  const shared = {
    from: Math.max(gyro.from, reference.from - timeOffset),
    to: Math.min(gyro.to, reference.to - timeOffset),
  };
  const orientationAt = (time: number) => gyro.poseAt(time).rotation;
  const windows = feltForces(samples, orientationAt, shared, { step: STEP, halfSpan: HALF_SPAN });
  if (windows.length < LEAST_PAIRS) return undefined;

  const rateOver = (track: Track, time: number) =>
    scale(logRotation(motionBetween(track, time - HALF_SPAN / 2, time + HALF_SPAN / 2).rotation), 1 / HALF_SPAN);
  const turns = windows.map(({ time }) => ({
    reference: rateOver(reference, time + timeOffset),
    sensor: rateOver(gyro, time),
  }));
  const moves = windows.map(({ time, force }) => ({
    ...expectedForce(reference, time + timeOffset),
    sensor: rotate(conjugate(orientationAt(time)), force),
  }));
  // Without turns gravity is constant in both frames, so what varies about the mean is the same acceleration.
  const headings = fits === 'none' ? centred(moves) : [];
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
  return { start, clockMatched: fits === 'one' };
}
