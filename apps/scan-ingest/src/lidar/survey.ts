import { DEGREE, quantile, sum } from '@rigcal/geometry';
import {
  inferTimeConvention,
  secondsBetween,
  USUAL_PERIOD,
  type SampledCloud,
  type TimeConvention,
} from '@rigcal/messages';
import type { Overrides } from '../parameters';
import { solidAngleOf } from './directions';
import { inferFiringOrder, type FiringOrder } from './firing-order';

export type Timing =
  | { readonly kind: 'measured'; readonly field: string; readonly convention: TimeConvention }
  | { readonly kind: 'inferred'; readonly reason: string; readonly order: FiringOrder; readonly period: number }
  | { readonly kind: 'none'; readonly reason: string };

/** What a LiDAR's first clouds show. */
export interface LidarSurvey {
  readonly timing: Timing;
  /** Seconds by which the stamp follows the start of the sweep, where the points themselves do not say. */
  readonly stampDelay: number;
  /** The name of a field, or the axis of an organised cloud. */
  readonly beams: { readonly field: string } | 'rows' | 'columns' | 'unknown';
  /** Steradians. */
  readonly view: number;
  readonly width: number;
  readonly height: number;
}

/** LiDARs turn at 5 Hz or faster. Clouds that come less often than this have been throttled. */
const LONGEST_TURN = 0.22;
/** No LiDAR sweeps a steradian this fast. Some drivers restart the time with each packet. */
const SHORTEST_WIDE_SWEEP = 0.005;

/** Averaged over all the clouds, since stamps may jitter, and counting those that were lost. */
function periodOf(clouds: readonly SampledCloud[]): number {
  const times = clouds.map(({ stamp }) => secondsBetween(clouds[0].stamp, stamp)).sort((a, b) => a - b);
  const gaps = times
    .slice(1)
    .map((time, k) => time - times[k])
    .filter((gap) => gap > 0);
  const typical = quantile(gaps, 0.2);
  const usual = gaps.filter((gap) => gap < 5.5 * typical);
  const periods = sum(usual.map((gap) => Math.round(gap / typical)));
  return sum(usual) / periods || USUAL_PERIOD;
}

function chosenOrder(found: FiringOrder | undefined, { spin, seam_deg }: Overrides): FiringOrder | undefined {
  if (spin === undefined && seam_deg === undefined) return found;
  const known = { spin: -1 as const, seam: undefined, ...found };
  return {
    kind: 'rings',
    share: 1,
    spin: spin === undefined ? known.spin : spin === 'clockwise' ? -1 : 1,
    seam: seam_deg === undefined ? known.seam : seam_deg * DEGREE,
  };
}

function timingOf(
  clouds: readonly SampledCloud[],
  view: number,
  overrides: Overrides,
  order: () => FiringOrder | undefined,
): Timing {
  if (overrides.sweep_duration === 0) return { kind: 'none', reason: 'sweep_duration is 0' };
  const period = periodOf(clouds);
  const field = clouds[0].layout.time?.name;
  let reason = 'no time field';
  if (field) {
    const convention = inferTimeConvention(clouds, period, {
      timeUnit: overrides.time_unit,
      timeOrigin: overrides.time_origin,
    });
    const tooShort =
      typeof convention !== 'string' && !overrides.time_unit && view > 1 && convention.duration < SHORTEST_WIDE_SWEEP;
    if (typeof convention !== 'string' && !tooShort) return { kind: 'measured', field, convention };
    reason = `field ${field} ${tooShort ? 'spans too little time for a sweep' : convention}`;
  }
  const chosen = chosenOrder(order(), overrides);
  if (!chosen) return { kind: 'none', reason: `${reason}, and its points are in no firing order` };
  const turn = period > LONGEST_TURN && chosen.kind !== 'points' ? USUAL_PERIOD : period;
  return { kind: 'inferred', reason, order: chosen, period: overrides.sweep_duration ?? turn };
}

function stampDelayOf(timing: Timing, { stamp_at = 'start' }: Overrides): number {
  const part = { start: 0, middle: 0.5, end: 1 }[stamp_at];
  if (timing.kind === 'inferred') return part * timing.period * timing.order.share;
  const isAbsolute = timing.kind !== 'measured' || timing.convention.origin === 'absolute';
  return isAbsolute || timing.convention.lead < -timing.convention.duration / 4 ? 0 : part * timing.convention.duration;
}

export function surveyLidar(clouds: readonly SampledCloud[], overrides: Overrides): LidarSurvey {
  const { layout } = clouds.reduce((a, b) => (b.returns.beams.length > a.returns.beams.length ? b : a));
  const { width, height, beam } = layout;
  let found: { order: FiringOrder | undefined } | undefined;
  const order = () => (found ??= { order: inferFiringOrder(layout) }).order;
  const view = solidAngleOf(clouds.map(({ returns }) => returns));
  const timing = timingOf(clouds, view, overrides, order);

  // Lasers lie across the axis along which time runs.
  const timeAxis = beam || overrides.beam_field === 'none' || width === 1 || height === 1 ? undefined : order()?.kind;
  const across = timeAxis === 'rows' ? 'columns' : timeAxis === 'columns' ? 'rows' : 'unknown';
  return {
    timing,
    stampDelay: stampDelayOf(timing, overrides),
    beams: beam ? { field: beam.name } : across,
    view,
    width,
    height,
  };
}
