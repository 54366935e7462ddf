import type { Compute } from '@rigcal/compute';
import {
  chooseSpan,
  currentEstimate,
  hintAfter,
  lidarWithin,
  movedLate,
  showsMove,
  unbrokenRuns,
} from '@rigcal/estimation';
import type { Estimate, ImuSample, LidarData, PoseFix } from '@rigcal/estimation';
import { ZERO } from '@rigcal/geometry';
import { calibrateImus, type InertialRig } from './calibrate-imus';
import { findTilt } from './find-tilt';
import { recheckImu } from './recheck-imu';

/** In seconds: enough to show a move that matters, and quick to fit. */
const LATER_STRETCH = 20;
/** The gyro is compared with odometry over the last so many sweeps. Few catch a late turn, and many a small one. */
const LAST_SWEEPS = [15, 30, 60, 120, 240];
/** The tilt check starts this many seconds early, to learn the usual change where the mount is known to hold. */
const LEAD = 10;

/** The stretches to look at after `end`, in order. Each is the latest lively one of what remains. */
function* laterStretches(whole: LidarData, end: number): Generator<LidarData> {
  const next = whole.fixes.find(({ time }) => time > end);
  if (!next) return;
  const rest = lidarWithin(whole, { from: next.time, to: Infinity });
  const span = chooseSpan(rest, LATER_STRETCH);
  yield lidarWithin(rest, span);
  yield* laterStretches(whole, span.to);
}

/** From when, on its own clock, an IMU's rates show it turned on its mount. */
function findTurn(fixes: readonly PoseFix[], samples: readonly ImuSample[], estimate: Estimate): number | undefined {
  const { calibration, biases } = estimate;
  const felt = fixes.filter(({ time }) => time - calibration.timeOffset < samples[samples.length - 1].time);
  for (const count of new Set(LAST_SWEEPS.map((most) => Math.min(most, felt.length)).filter(Boolean))) {
    const last = felt.slice(-count);
    const from = last[0].time - calibration.timeOffset;
    const recheck = recheckImu(last, {
      samples: samples.filter(({ time }) => time >= from),
      calibration,
      gyroBias: biases?.gyro ?? ZERO,
    });
    if (recheck && showsMove(estimate, recheck)) return from;
  }
  return undefined;
}

/** An IMU is fitted alone, since over a short stretch one that has moved would spoil the others. */
async function followImu(
  compute: Compute,
  rig: InertialRig,
  imu: InertialRig['imus'][number],
  end: number,
  first: Estimate,
): Promise<Estimate> {
  let [estimate, since] = [first, end];
  for (const reference of laterStretches(rig.reference, end)) {
    const imus = [{ ...imu, hint: hintAfter(estimate, imu.hint) }];
    const [later] = (await calibrateImus(compute, { ...rig, reference, imus })).estimates;
    // A knock too near the end to be singled out still spoils the fit.
    const current = later.verdict === 'fail' ? later : currentEstimate(estimate, later, reference.track.from);
    if (current !== estimate) [estimate, since] = [current, reference.track.to];
  }
  if (estimate.evidence === null) return estimate;
  const { track, fixes } = rig.reference;
  const unjudged = fixes.filter(({ time }) => time > since);
  const movedAt =
    findTurn(unjudged, imu.samples, estimate) ??
    unbrokenRuns(fixes)
      .filter(({ to }) => to > since)
      .map(({ from, to }) =>
        findTilt({ ...track, from: Math.max(from, since - LEAD), to }, imu.samples, estimate, since),
      )
      .findLast((time) => time !== undefined);
  return movedAt === undefined ? estimate : movedLate(imu.hint, movedAt);
}

/**
 * Brings estimates from a stretch that ends at `end` up to the end of the recording. Each IMU is fitted again where the
 * rig turns enough; elsewhere its gyro and gravity watch it. One that has moved takes its later mount, or none.
 */
export async function followImus(
  compute: Compute,
  rig: InertialRig,
  end: number,
  estimates: readonly Estimate[],
): Promise<Estimate[]> {
  const current = [];
  for (const [index, imu] of rig.imus.entries())
    current.push(await followImu(compute, rig, imu, end, estimates[index]));
  return current;
}
