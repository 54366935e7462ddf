import type { Compute } from '@rigcal/compute';
import { withoutBody } from '@rigcal/estimation';
import type { Estimate, Hint, LidarData, TrackedReturns } from '@rigcal/estimation';
import type { Scales } from '@rigcal/evidence';
import { refineLidars } from '@rigcal/spline';
import { placedHost, referenceHost, type Host } from './host';
import { fitMotion } from './motion-fit';
import { Placement } from './placement';
import { registerLidar } from './register-lidar';

export interface LidarRig {
  readonly method: 'map' | 'snapshot';
  readonly limits: Scales;
  /** Its track is the best trajectory known, not its odometry. */
  readonly reference: TrackedReturns;
  readonly lidars: readonly { readonly name: string; readonly data: LidarData; readonly hint: Hint }[];
}

/** Each placed LiDAR hosts the others in turn: to place those the reference cannot see, and to check those it can. */
async function chainAndClose(compute: Compute, { map }: Host, placements: readonly Placement[]): Promise<void> {
  const waiting = new Set(placements);
  const nextHost = () => [...waiting].find(({ placed }) => placed);
  for (let next = nextHost(); next && waiting.size > 1; next = nextHost()) {
    waiting.delete(next);
    using host = await placedHost(compute, map, next.current.returns, next.estimate);
    for (const guest of waiting) {
      const { registration, estimate } = guest;
      if (guest.placed)
        guest.closeLoop(
          next.name,
          await registerLidar(compute, host, guest.current, { ...registration, start: estimate.calibration }),
        );
      else guest.offer(await registerLidar(compute, host, guest.data, registration), next.name);
    }
  }
}

/** Places every LiDAR: in the reference's map, else in another LiDAR's, else by the motion they share. */
export async function registerRig(compute: Compute, rig: LidarRig): Promise<Estimate[]> {
  const { method, limits, lidars } = rig;
  const { track } = rig.reference;
  const reference = { track, returns: withoutBody(rig.reference.returns, track) };
  using host = await referenceHost(compute, reference.returns, reference.track);
  const placements = lidars.map(
    ({ name, data, hint }) =>
      new Placement(name, { ...data, returns: withoutBody(data.returns, data.track) }, host.map, {
        method,
        limits,
        hint,
      }),
  );
  for (const lidar of placements) lidar.offer(await registerLidar(compute, host, lidar.data, lidar.registration));
  await chainAndClose(compute, host, placements);

  const sound = placements.filter((lidar) => lidar.sound);
  if (sound.length > 0) {
    const refinements = await refineLidars(compute, {
      reference,
      lidars: sound.map((lidar) => lidar.toRefine()),
      limits,
    });
    refinements.forEach((refinement, index) => sound[index].refine(refinement));
  }
  for (const lidar of placements.filter((each) => each.undecided && !host.map.still)) {
    lidar.offer(await fitMotion(reference.track, lidar.data.track, lidar.registration));
  }
  return placements.map(({ estimate }) => estimate);
}
