import { AXES, perAxis, type Axis, type Scales } from '@rigcal/evidence';
import { poseError, range, sum } from '@rigcal/geometry';
import { isTrusted, MOUNT_AXES, type SensorResult } from '@rigcal/report';

/** How far each axis that moved did so. */
export type Change = Partial<Record<Axis, number>>;

const TIME = AXES.indexOf('time');
/** Two solves disagree when they are this many of their joint stds apart. */
const DISAGREEING_STDS = 6;
/** In seconds: even under overload, no sensor's data arrives this far behind another's. */
export const LONGEST_LAG = 10;

const UNTIMED = 'time is unknown since its clock changed: turn the rig back and forth.';

export const stdOf = ({ axes }: SensorResult, axis: Axis): number =>
  axes[axis].status === 'estimated' ? (axes[axis].std ?? Infinity) : Infinity;

const tolerance = (a: SensorResult, b: SensorResult, axis: Axis): number =>
  DISAGREEING_STDS * Math.hypot(stdOf(a, axis), stdOf(b, axis));

/** A move needs one axis past its least size. The axes named are those that are certain and past half of it. */
export function changeBeyond(
  amounts: readonly number[],
  least: Scales,
  isCertain: (index: number) => boolean,
): Change | undefined {
  const sizes = perAxis(least).map((size, index) => Math.abs(amounts[index]) / size);
  const named = range(MOUNT_AXES.length).filter((index) => sizes[index] > 0.5 && isCertain(index));
  if (!named.some((index) => sizes[index] > 1)) return undefined;
  return Object.fromEntries(named.map((index) => [AXES[index], amounts[index]]));
}

export function moveBetween(held: SensorResult, fresh: SensorResult, least: Scales): Change | undefined {
  const amounts = poseError(fresh.T_reference_sensor, held.T_reference_sensor);
  return changeBeyond(amounts, least, (index) => Math.abs(amounts[index]) > tolerance(held, fresh, AXES[index]));
}

/** More axes estimated, or as many with smaller stds in the geometric mean. */
function isBetter(a: SensorResult, b: SensorResult): boolean {
  const [ours, theirs] = [a, b].map((result) => AXES.map((axis) => stdOf(result, axis)).filter(Number.isFinite));
  if (ours.length !== theirs.length) return ours.length > theirs.length;
  return sum(ours.map(Math.log)) <= sum(theirs.map(Math.log));
}

function withClockOf(fresh: SensorResult, held: SensorResult): SensorResult {
  const covariance = held.covariance.map((value, at) => {
    const timed = [Math.floor(at / AXES.length), at % AXES.length].filter((index) => index === TIME).length;
    return [value, 0, fresh.covariance[at]][timed];
  });
  const { time_offset, time_drift } = fresh;
  const axes = { ...held.axes, time: fresh.axes.time };
  const isTimed = axes.time.status !== 'unobservable';
  const isWhole = AXES.every((axis) => axes[axis].status !== 'unobservable');
  const reasons = [...held.reasons.filter((reason) => !/^time /.test(reason)), ...(isTimed ? [] : [UNTIMED])];
  return { ...held, time_offset, time_drift, axes, covariance, reasons, verdict: isWhole ? 'pass' : 'partial' };
}

function betterMount(held: SensorResult, fresh: SensorResult): SensorResult {
  const successor = { ...fresh, moved_at: fresh.moved_at ?? held.moved_at };
  if (!isTrusted(fresh)) return isTrusted(held) || held.moved_at !== undefined ? held : successor;
  return !isTrusted(held) || isBetter(fresh, held) ? successor : held;
}

/**
 * Of two estimates of a sensor that has not moved between them. A clock may drift or restart under a mount that stays:
 * that shows in a measured offset, or in `stampGap`, the reference's stamp less the sensor's as they arrive.
 */
export function betterOf(held: SensorResult | undefined, fresh: SensorResult, stampGap?: number): SensorResult {
  const better = held ? betterMount(held, fresh) : fresh;
  if (better !== held || !isTrusted(held)) return better;
  if (held.axes.time.status !== 'estimated')
    return fresh.axes.time.status === 'estimated' ? withClockOf(fresh, held) : held;
  const hasChanged =
    fresh.axes.time.status === 'estimated'
      ? Math.abs(fresh.time_offset - held.time_offset) > tolerance(held, fresh, 'time')
      : Math.abs((stampGap ?? held.time_offset) - held.time_offset) > LONGEST_LAG;
  return hasChanged ? withClockOf(fresh, held) : held;
}
