import type { Compute } from '@rigcal/compute';
import { currentEstimate, hintAfter, lidarWithin, movedLate, returnsWithin, showsMove } from '@rigcal/estimation';
import { unbrokenRuns, type Estimate, type LidarData, type Span } from '@rigcal/estimation';
import { calibrateImus } from '@rigcal/spline';
import { recheckLidars } from './recheck-lidars';
import { registerRig, type LidarRig } from './register-rig';

/** Seconds to look at in one go, and the fewest that tell anything. */
const TAIL = { most: 5, least: 0.4 };
/** A LiDAR that so many tails say nothing about shares no view there. */
const MOST_TRIES = 3;

type Lidar = LidarRig['lidars'][number];

/** The reference's unbroken pieces after `end`, latest first. */
function* tailsAfter({ fixes }: LidarData, end: number): Generator<Span> {
  for (const run of unbrokenRuns(fixes).reverse()) {
    const from = Math.max(run.from, end);
    for (let to = run.to; to - from >= TAIL.least; to -= TAIL.most) yield { from: Math.max(from, to - TAIL.most), to };
  }
}

/** On a LiDAR's own clock, the last second or less of a tail in which it saw. */
function lastSeen({ data }: Lidar, { calibration: { timeOffset } }: Estimate, tail: Span): Span | undefined {
  return unbrokenRuns(data.fixes)
    .map((run) => ({ from: Math.max(run.from, tail.from - timeOffset), to: Math.min(run.to, tail.to - timeOffset) }))
    .map(({ from, to }) => ({ from: Math.max(from, to - 1), to }))
    .findLast(({ from, to }) => to - from >= TAIL.least);
}

/** Each LiDAR's estimate as of the reference's data, which is one tail. Undefined where that says nothing. */
async function estimatesIn(
  compute: Compute,
  rig: LidarRig,
  reference: LidarData,
  estimates: readonly Estimate[],
): Promise<(Estimate | undefined)[]> {
  const lidars = rig.lidars.map((lidar, index) => ({ ...lidar, hint: hintAfter(estimates[index], lidar.hint) }));
  const { trajectory: track } = await calibrateImus(compute, { reference, imus: [], limits: rig.limits });
  const latest = await registerRig(compute, { ...rig, reference: { ...reference, track }, lidars });

  // Too little data to place a LiDAR may still show whether it is where it was.
  const ends = lidars.map((lidar, index) => lastSeen(lidar, estimates[index], reference.track) ?? { from: 0, to: -1 });
  const rechecks = await recheckLidars(
    compute,
    reference,
    estimates.map(({ calibration }, index) => ({
      calibration,
      returns: returnsWithin(lidars[index].data.returns, ends[index]),
    })),
  );
  return estimates.map((earlier, index) => {
    const [current, recheck] = [currentEstimate(earlier, latest[index], reference.track.from), rechecks[index]];
    if (current !== earlier || latest[index].verdict === 'pass') return current;
    return recheck && (showsMove(earlier, recheck) ? movedLate(rig.lidars[index].hint, ends[index].from) : earlier);
  });
}

/**
 * Where the stretch that was calibrated on ends before the recording does, places each LiDAR again on the last seconds
 * that it shares with the reference. One that has moved since, or that had no result, takes the later estimate.
 */
export async function latestMounts(
  compute: Compute,
  rig: LidarRig,
  whole: LidarData,
  estimates: readonly Estimate[],
): Promise<Estimate[]> {
  const current = [...estimates];
  const triesLeft = estimates.map(() => MOST_TRIES);
  for (const tail of tailsAfter(whole, rig.reference.track.to)) {
    const due = rig.lidars.flatMap((lidar, index) =>
      triesLeft[index] > 0 && lastSeen(lidar, estimates[index], tail) ? index : [],
    );
    if (due.length === 0) continue;
    const found = await estimatesIn(compute, rig, lidarWithin(whole, tail), estimates);
    for (const index of due) {
      current[index] = found[index] ?? current[index];
      triesLeft[index] = found[index] ? 0 : triesLeft[index] - 1;
    }
  }
  return current;
}
