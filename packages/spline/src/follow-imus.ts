import type { Compute } from '@rigcal/compute';
import { chooseSpan, currentEstimate, hintAfter, lidarWithin, noEstimate, unbrokenRuns } from '@rigcal/estimation';
import type { Estimate, LidarData } from '@rigcal/estimation';
import { AXES } from '@rigcal/evidence';
import { calibrateImus, type InertialRig } from './calibrate-imus';
import { findTilt } from './find-tilt';

/** In seconds: enough to show a move that matters, and quick to fit. */
const LATER_STRETCH = 20;
/** The tilt check starts this many seconds early, to learn the usual change where the mount is known to hold. */
const LEAD = 10;

const TIPPED = 'It moved after the last motion that could place it. Turn the rig about two axes, back and forth.';

const isOriented = ({ axes }: Estimate): boolean =>
  AXES.slice(3, 6).every((axis) => axes[axis].status !== 'unobservable');

/** The stretches to look at after `end`, in order. Each is the latest lively one of what remains. */
function* laterStretches(whole: LidarData, end: number): Generator<LidarData> {
  const next = whole.fixes.find(({ time }) => time > end);
  if (!next) return;
  const rest = lidarWithin(whole, { from: next.time, to: Infinity });
  const span = chooseSpan(rest, LATER_STRETCH);
  yield lidarWithin(rest, span);
  yield* laterStretches(whole, span.to);
}

/**
 * Brings estimates from a stretch that ends at `end` up to the end of the recording. The IMUs are fitted again where
 * the rig turns, and gravity watches them where it does not. One that has moved takes its later mount, or none.
 */
export async function followImus(
  compute: Compute,
  rig: InertialRig,
  end: number,
  estimates: readonly Estimate[],
): Promise<readonly Estimate[]> {
  if (rig.imus.length === 0 || end >= rig.reference.track.to) return estimates;
  let known = estimates.map((estimate) => ({ estimate, until: end }));
  for (const reference of laterStretches(rig.reference, end)) {
    const { from, to } = reference.track;
    const imus = rig.imus.map((imu, index) => ({ ...imu, hint: hintAfter(known[index].estimate, imu.hint) }));
    const { estimates: latest } = await calibrateImus(compute, { ...rig, reference, imus });
    known = known.map(({ estimate, until }, index) => {
      const later = latest[index];
      return {
        // A knock too near the end to be singled out still spoils the fit.
        estimate: later.verdict === 'fail' ? later : currentEstimate(estimate, later, from),
        until: isOriented(later) ? to : until,
      };
    });
  }
  const { track, fixes } = rig.reference;
  return known.map(({ estimate, until }, index) => {
    const { samples, hint } = rig.imus[index];
    const movedAt = unbrokenRuns(fixes)
      .filter(({ to }) => to > until && estimate.evidence !== null)
      .map(({ from, to }) => findTilt({ ...track, from: Math.max(from, until - LEAD), to }, samples, estimate, until))
      .findLast((time) => time !== undefined);
    return movedAt === undefined ? estimate : { ...noEstimate(hint, TIPPED), movedAt };
  });
}
