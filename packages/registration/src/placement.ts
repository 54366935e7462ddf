import { calibrationError, conclude, lidarWithin, matchClocks, noEstimate, withOpenClock } from '@rigcal/estimation';
import type { Estimate, Finding, LidarData } from '@rigcal/estimation';
import { AXES, coveringStep, LOOSE, reportedCovariance, UNSEEN, type Evidence } from '@rigcal/evidence';
import type { Refinement } from '@rigcal/spline';
import type { ReferenceMap } from './reference-map';
import type { Obstacle, Registration } from './register-lidar';

const OBSTACLES: Record<Obstacle, string> = {
  unseen: UNSEEN,
  brief: 'It recorded for too short a time together with the reference.',
  loose: LOOSE,
};

type Route = Pick<NonNullable<Evidence['cross_checks']>[number], 'by' | 'through'>;

const estimatedAxes = ({ axes }: Estimate): number => AXES.filter((axis) => axes[axis].status === 'estimated').length;
const hasMount = ({ axes }: Estimate): boolean =>
  AXES.slice(0, 6).every((axis) => axes[axis].status !== 'unobservable');

function crossChecked(finding: Finding, other: Finding, route: Route): Finding {
  const gap = calibrationError(other.calibration, finding.calibration).slice(0, AXES.length);
  const std = reportedCovariance(finding.evidence).add(reportedCovariance(other.evidence)).diag().map(Math.sqrt);
  const cross_checks = [...(finding.evidence.cross_checks ?? []), { ...route, gap, std }];
  return { ...finding, evidence: { ...finding.evidence, cross_checks } };
}

/** One LiDAR, and the best that has been found for it so far. */
export class Placement {
  readonly data: LidarData;
  readonly registration: Registration;
  private readonly clockInDoubt: boolean;
  private outcome: Finding | Obstacle = 'unseen';
  private readonly verdicts = new WeakMap<Finding, Estimate>();

  constructor(
    readonly name: string,
    whole: LidarData,
    private readonly map: ReferenceMap,
    settings: Omit<Registration, 'timeOffset'>,
  ) {
    const { track } = map;
    const { timeOffset, fits } = matchClocks(track, whole.track, settings.hint.timeOffset);
    const shared = { from: track.from - timeOffset, to: track.to - timeOffset };
    this.data = settings.method === 'snapshot' ? whole : lidarWithin(whole, shared);
    this.clockInDoubt = fits === 'several';
    this.registration = { ...settings, timeOffset };
  }

  private judged(outcome: Finding | Obstacle): Estimate {
    const { hint } = this.registration;
    if (typeof outcome === 'string') return noEstimate(hint, OBSTACLES[outcome]);
    const estimate =
      this.verdicts.get(outcome) ??
      conclude(this.clockInDoubt ? { ...outcome, evidence: withOpenClock(outcome.evidence) } : outcome, hint);
    this.verdicts.set(outcome, estimate);
    return estimate;
  }

  get estimate(): Estimate {
    return this.judged(this.outcome);
  }

  /** Whether no map could place it, and none spoke against it. */
  get undecided(): boolean {
    return this.outcome !== 'loose' && this.estimate.verdict === 'inconclusive';
  }

  get sound(): boolean {
    return estimatedAxes(this.estimate) > 0;
  }

  /** Whether its whole mount is known. */
  get placed(): boolean {
    const { estimate } = this;
    return hasMount(estimate) && estimate.verdict !== 'fail' && estimate.evidence !== null;
  }

  /** The data that its estimate holds for. */
  get current(): LidarData {
    const { movedAt } = this.estimate;
    return movedAt === undefined ? this.data : lidarWithin(this.data, { from: movedAt, to: Infinity });
  }

  /** Keeps the first outcome, and a later one only if it estimates more axes. */
  offer(outcome: Finding | Obstacle, chained_through?: string): void {
    const labelled =
      typeof outcome === 'string' ? outcome : { ...outcome, evidence: { ...outcome.evidence, chained_through } };
    if (this.outcome === 'unseen' || estimatedAxes(this.judged(labelled)) > estimatedAxes(this.estimate))
      this.outcome = labelled;
  }

  /** Records how far its place in another LiDAR's map lies from this one, if that map could place it too. */
  closeLoop(through: string, other: Finding | Obstacle): void {
    if (typeof this.outcome === 'string' || typeof other === 'string' || !hasMount(this.judged(other))) return;
    this.outcome = crossChecked(this.outcome, other, { by: 'loop', through });
  }

  toRefine() {
    const { calibration } = typeof this.outcome === 'string' ? this.estimate : this.outcome;
    return { returns: this.current.returns, start: calibration, hint: this.registration.hint };
  }

  /**
   * The map's checks stand, and the value and its uncertainty become the joint fit's. A standstill has no trajectory
   * to be unsure of, so there the map keeps the last word if the LiDARs share too few large planes.
   */
  refine(refinement: Refinement | undefined): void {
    const { outcome: mapped } = this;
    if (typeof mapped === 'string' || !refinement) return;
    // The joint fit's trajectory follows part of a step, and so hides it.
    const jackknife = coveringStep(refinement.evidence.jackknife, mapped.stepStd);
    const joint = {
      ...mapped,
      ...refinement,
      evidence: { ...mapped.evidence, ...refinement.evidence, jackknife, inherited_covariance: undefined },
    };
    if (!this.map.still || estimatedAxes(this.judged(joint)) >= estimatedAxes(this.estimate))
      this.outcome = crossChecked(joint, mapped, { by: 'map' });
    else if (estimatedAxes(this.judged(joint)) > 0) this.outcome = crossChecked(mapped, joint, { by: 'planes' });
  }
}
