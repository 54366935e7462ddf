import {
  motionBetween,
  Refit,
  slopesOf,
  smoothTrack,
  unbrokenRuns,
  type Calibration,
  type ImuSample,
  type PoseFix,
  type Recheck,
  type Span,
  type Track,
} from '@rigcal/estimation';
import { compose, invert, logRotation, mean, rotate, subtract, type Vec3 } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { gyroTrack } from './imu-data';

/** Turns are compared over the first of these that the data allows: beyond odometry's jitter, short of a gyro's drift. */
const TURN_SECONDS = [0.4, 0.2];
const LEAST_TURNS = 6;
/** In radians: no odometry follows a turn better than this. */
const LEAST_NOISE = 2e-4;
/** A turn fits when it is missed by less than this many radians. */
const FITTING = 0.02;
/** Each turn overlaps so many others. */
const OVERCOUNT = 4;
/** In radians: how far a gyro's own errors of scale and alignment can seem to turn it during one motion. */
const GYRO_ERROR = 0.002;
const STEPS = 3;
const PROBE = 1e-5;

interface PlacedSamples {
  readonly samples: readonly ImuSample[];
  readonly calibration: Calibration;
  readonly gyroBias: Vec3;
}

/** How far the reference's turn between two fixes lies from the gyro's. */
function miss(gyro: Track, { mount, timeOffset }: Calibration, [from, to]: readonly PoseFix[]): Vec3 {
  const felt = logRotation(motionBetween(gyro, from.time - timeOffset, to.time - timeOffset).rotation);
  return subtract(rotate(mount.rotation, felt), logRotation(compose(invert(from.pose), to.pose).rotation));
}

/** Those of one run, less its ends, which cannot be sharpened. */
function sharpFixes(all: readonly PoseFix[], { from, to }: Span): PoseFix[] {
  const fixes = all.filter(({ time }) => time >= from && time <= to);
  const track = smoothTrack(fixes);
  return fixes.slice(1, -1).map((fix) => ({ ...fix, pose: track.poseAt(fix.time) }));
}

const turnsOver = (run: readonly PoseFix[], seconds: number): PoseFix[][] =>
  run.flatMap((from) => {
    const to = run.find(({ time }) => time > from.time + 0.95 * seconds);
    return to ? [[from, to]] : [];
  });

/** Compares an IMU's newest rates with the reference's odometry. It can tell a turn of the mount, but no shift. */
export function recheckImu(
  fixes: readonly PoseFix[],
  { samples, calibration, gyroBias }: PlacedSamples,
): Recheck | undefined {
  if (samples.length < 2 || fixes.length === 0) return undefined;
  const gyro = gyroTrack(samples.map((sample) => ({ ...sample, rate: subtract(sample.rate, gyroBias) })));
  const isFelt = (time: number) => time - calibration.timeOffset > gyro.from && time - calibration.timeOffset < gyro.to;
  const runs = unbrokenRuns(fixes).map((run) => sharpFixes(fixes, run).filter(({ time }) => isFelt(time)));
  const turns = TURN_SECONDS.map((seconds) => runs.flatMap((run) => turnsOver(run, seconds))).find(
    ({ length }) => length >= LEAST_TURNS,
  );
  if (!turns) return undefined;

  const misses = (trial: Calibration) => turns.flatMap((turn) => miss(gyro, trial, turn));
  const refit = new Refit(calibration, OVERCOUNT);
  for (let step = 0; step < STEPS; step++) {
    const residuals = misses(refit.calibration);
    const derivatives = slopesOf(misses, refit.calibration, () => PROBE);
    const variance = Math.max(mean(residuals.map((value) => value ** 2)), LEAST_NOISE ** 2);
    refit.step({
      information: derivatives.mmul(derivatives.transpose()).div(variance),
      gradient: derivatives.mmul(Matrix.columnVector(residuals)).div(variance).to1DArray(),
    });
  }
  const outcome = refit.outcome(mean(misses(refit.calibration).map((value) => Number(Math.abs(value) < FITTING))));
  return { ...outcome, stds: outcome.stds.map((std) => Math.hypot(std, GYRO_ERROR)) };
}
