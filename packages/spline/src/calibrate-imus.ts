import type { Compute } from '@rigcal/compute';
import { isStill, movedLate, noEstimate, turnsUnevenly, withoutBody } from '@rigcal/estimation';
import type { Estimate, Hint, ImuSample, LidarData, Track } from '@rigcal/estimation';
import { LOOSE, type Scales } from '@rigcal/evidence';
import { splinePose } from '@rigcal/geometry';
import { examineImu } from './examine-imu';
import { findKnock } from './find-knock';
import { fitImus, HALF_SWEEP } from './fit-imus';
import { prepareImu, type Imu } from './imu-terms';
import { judgeImu } from './judge-imu';
import type { Converged } from './rounds';

const MOST_KNOCKS = 3;

const REASONS = {
  still: 'The rig did not move while it recorded. Turn it about two axes, back and forth.',
  steady: 'The motion was too steady to place it. Turn the rig about two axes, back and forth.',
  sparse: 'Too few of its samples fall within the time the reference LiDAR recorded.',
  singular: 'The reference LiDAR saw too few flat surfaces to follow the motion.',
};

export interface InertialRig {
  readonly reference: LidarData;
  readonly imus: readonly { readonly samples: readonly ImuSample[]; readonly hint: Hint }[];
  readonly limits: Scales;
}

interface InertialResult {
  /** The reference LiDAR's refined trajectory. */
  readonly trajectory: Track;
  readonly estimates: Estimate[];
}

/** The time, on the IMU's clock, from which its data is of one mount. */
interface Knock {
  readonly soundFrom: number;
}

async function outcomeFor(
  compute: Compute,
  rig: InertialRig,
  converged: Converged,
  imu: Imu,
  index: number,
): Promise<Estimate | Knock> {
  const fit = await examineImu(converged, index);
  if (!fit) return noEstimate(imu.hint, REASONS.singular);
  const soundFrom = await findKnock(compute, rig, converged, { imu, index, fit });
  if (soundFrom !== undefined) return { soundFrom };
  const estimate = await judgeImu(converged, fit, imu, index, rig.limits);
  // So steady a motion gives no start, and a poor fit from none says nothing against the IMU.
  return estimate.verdict === 'fail' && !turnsUnevenly(rig.reference.track)
    ? noEstimate(imu.hint, REASONS.steady)
    : estimate;
}

/** One fit of all the IMUs. */
async function fitOnce(
  compute: Compute,
  rig: InertialRig,
): Promise<{ trajectory: Track; outcomes: (Estimate | Knock)[] }> {
  const { track } = rig.reference;
  const prepared = rig.imus.map(({ samples, hint }) => prepareImu(track, samples, hint));
  const imus = prepared.filter((imu) => imu !== undefined);
  using converged = await fitImus(compute, rig.reference, imus, rig.limits);
  const outcomes = [];
  for (const [position, imu] of prepared.entries()) {
    outcomes.push(
      imu
        ? await outcomeFor(compute, rig, converged, imu, imus.indexOf(imu))
        : noEstimate(rig.imus[position].hint, REASONS.sparse),
    );
  }
  const { spline } = converged.model;
  // Beyond the middles of the outermost sweeps, too few returns hold the spline for other LiDARs to be judged along it.
  return { trajectory: { ...track, poseAt: (time) => splinePose(spline, time) }, outcomes };
}

function lastWord(outcome: Estimate | Knock, hint: Hint, movedAt: number | undefined): Estimate {
  if ('soundFrom' in outcome) return noEstimate(hint, LOOSE);
  return movedAt !== undefined && outcome.evidence === null ? movedLate(hint, movedAt) : { ...outcome, movedAt };
}

/** Fits one spline to the reference LiDAR and every IMU: their mounts, clocks and biases, with the evidence for them. */
export async function calibrateImus(compute: Compute, rig: InertialRig): Promise<InertialResult> {
  const { track } = rig.reference;
  if (isStill(track)) {
    const trajectory = { ...track, from: track.from - 2 * HALF_SWEEP, to: track.to + 2 * HALF_SWEEP };
    return { trajectory, estimates: rig.imus.map(({ hint }) => noEstimate(hint, REASONS.still)) };
  }
  const reference = { ...rig.reference, returns: withoutBody(rig.reference.returns, track) };
  const movedAt: (number | undefined)[] = rig.imus.map(() => undefined);
  for (let knocks = 0; ; knocks++) {
    const imus = rig.imus.map(({ samples, hint }, index) => ({
      hint,
      samples: samples.filter(({ time }) => time >= (movedAt[index] ?? -Infinity)),
    }));
    const { trajectory, outcomes } = await fitOnce(compute, { ...rig, reference, imus });
    if (knocks === MOST_KNOCKS || outcomes.every((outcome) => !('soundFrom' in outcome))) {
      return {
        trajectory,
        estimates: outcomes.map((outcome, index) => lastWord(outcome, imus[index].hint, movedAt[index])),
      };
    }
    for (const [index, outcome] of outcomes.entries())
      if ('soundFrom' in outcome) movedAt[index] = Math.min(outcome.soundFrom, 0);
  }
}
