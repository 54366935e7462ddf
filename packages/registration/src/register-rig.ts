import type { Compute } from '@rigcal/compute';
import { calibrationError, conclude, lidarWithin, noEstimate, presumedOffset, searchClock } from '@rigcal/estimation';
import type { Estimate, Finding, Hint, LidarData, Returns, Track } from '@rigcal/estimation';
import { AXES, type Scales } from '@rigcal/evidence';
import { placedHost, referenceHost, type Host } from './host';
import { fitMotion } from './motion-fit';
import { registerLidar, type Obstacle, type Registration } from './register-lidar';

export interface LidarRig {
  readonly method: 'map' | 'snapshot';
  readonly limits: Scales;
  /** Its track is the best trajectory known, not its odometry. */
  readonly reference: { readonly returns: Returns; readonly track: Track };
  readonly lidars: readonly { readonly name: string; readonly data: LidarData; readonly hint: Hint }[];
}

const OBSTACLES: Record<Obstacle, string> = {
  unseen: 'It sees too little of what the other LiDARs see. Turn the rig through a full circle while recording.',
  loose: 'Its mount did not hold still to the end of the recording. Fasten it and record again.',
};

/** One LiDAR, and the best that has been found for it so far. */
class Placement {
  readonly data: LidarData;
  readonly registration: Registration;
  estimate: Estimate;
  private finding: Finding | undefined;

  constructor(
    readonly name: string,
    whole: LidarData,
    { map }: Host,
    settings: Omit<Registration, 'timeOffset'>,
  ) {
    const { hint } = settings;
    const timeOffset =
      searchClock(map.track, whole.track, hint.timeOffset) ?? presumedOffset(map.track, whole.track, hint.timeOffset);
    this.data = map.still
      ? whole
      : lidarWithin(whole, { from: map.track.from - timeOffset, to: map.track.to - timeOffset });
    this.registration = { ...settings, timeOffset };
    this.estimate = noEstimate(hint, OBSTACLES.unseen);
  }

  /** Whether its whole mount is known. */
  get placed(): boolean {
    return AXES.slice(0, 6).every((axis) => this.estimate.axes[axis].status !== 'unobservable');
  }

  /** The data that its estimate holds for. */
  get current(): LidarData {
    return lidarWithin(this.data, { from: this.estimate.movedAt ?? -Infinity, to: Infinity });
  }

  /** Keeps the first finding, and a later one only if it estimates more axes. */
  offer(finding: Finding | Obstacle | undefined, chained_through?: string): void {
    const { hint } = this.registration;
    if (finding === 'loose' && !this.finding) this.estimate = noEstimate(hint, OBSTACLES.loose);
    if (typeof finding !== 'object') return;
    const labelled = { ...finding, evidence: { ...finding.evidence, chained_through } };
    const estimate = conclude(labelled, hint);
    const estimated = ({ axes }: Estimate) => AXES.filter((axis) => axes[axis].status === 'estimated').length;
    if (!this.finding || estimated(estimate) > estimated(this.estimate))
      [this.finding, this.estimate] = [labelled, estimate];
  }

  /** Records how far another route's finding lies from this one, where that route is sound. */
  closeLoop(through: string, other: Finding | Obstacle): void {
    if (!this.finding || typeof other !== 'object') return;
    const { verdict, covariance } = conclude(other, this.registration.hint);
    if (verdict !== 'pass' && verdict !== 'partial') return;
    const gap = calibrationError(other.calibration, this.finding.calibration).slice(0, AXES.length);
    const std = gap.map((_, axis) =>
      Math.sqrt(covariance[axis * (AXES.length + 1)] + this.estimate.covariance[axis * (AXES.length + 1)]),
    );
    const { evidence } = this.finding;
    this.finding = {
      ...this.finding,
      evidence: { ...evidence, loops: [...(evidence.loops ?? []), { through, gap, std }] },
    };
    this.estimate = conclude(this.finding, this.registration.hint);
  }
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
export async function registerRig(
  compute: Compute,
  { method, limits, reference, lidars }: LidarRig,
): Promise<Estimate[]> {
  using host = await referenceHost(compute, reference.returns, reference.track);
  const placements = lidars.map(({ name, data, hint }) => new Placement(name, data, host, { method, limits, hint }));
  for (const lidar of placements) lidar.offer(await registerLidar(compute, host, lidar.data, lidar.registration));
  await chainAndClose(compute, host, placements);
  for (const lidar of placements.filter(({ estimate }) => estimate.evidence === null && !host.map.still)) {
    lidar.offer(await fitMotion(reference.track, lidar.data.track, lidar.registration));
  }
  return placements.map(({ estimate }) => estimate);
}
