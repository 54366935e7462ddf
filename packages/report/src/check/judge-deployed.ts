import { AXES, perAxis, type Axis, type Scales } from '@rigcal/evidence';
import { DEGREE, poseError } from '@rigcal/geometry';
import type { SensorResult } from '../sensor-schema';
import type { AxisCheck, Check, CheckVerdict, Deployed, SensorCheck } from './schema';

export const DEFAULT_TOLERANCE: Scales = { translation: 0.01, rotation: 0.2 * DEGREE, time: 0.002 };

/** How many stds the measurement may be off by chance. */
const STDS = 3;
/** An error fails beyond this many times what passes. */
export const FAIL_FACTOR = 2;

/** How far a calibration lies from another on each axis, as far as both state it. */
export const differences = (to: Deployed, from: Deployed): (number | undefined)[] => [
  ...poseError(to.T_reference_sensor, from.T_reference_sensor),
  to.time_offset === undefined || from.time_offset === undefined ? undefined : to.time_offset - from.time_offset,
];

function judgeAxis(error: number | undefined, std: number | null, tolerance: number): AxisCheck {
  if (error === undefined) return { status: 'unchecked', because: 'not stated' };
  if (std === null) return { status: 'unchecked', because: 'unobservable' };
  const allowed = Math.max(STDS * std, tolerance);
  const size = Math.abs(error);
  const status = size <= allowed ? 'pass' : size <= FAIL_FACTOR * allowed ? 'warn' : 'fail';
  // The measurement's own error may hide part of the deployed one.
  return { status, error, allowed, detectable: FAIL_FACTOR * allowed + STDS * std };
}

function worst(verdicts: readonly CheckVerdict[]): CheckVerdict {
  if (verdicts.includes('fail')) return 'fail';
  if (verdicts.includes('warn')) return 'warn';
  if (verdicts.every((verdict) => verdict === 'inconclusive')) return 'inconclusive';
  return verdicts.every((verdict) => verdict === 'pass') ? 'pass' : 'partial';
}

function judgeSensor(measured: SensorResult, deployed: Deployed | undefined, tolerance: Scales): SensorCheck {
  const errors = deployed ? differences(deployed, measured) : [];
  const checks = AXES.map((axis, index) =>
    judgeAxis(errors[index], measured.axes[axis].std, perAxis(tolerance)[index]),
  );
  const verdicts = checks.flatMap((check): CheckVerdict[] =>
    check.status !== 'unchecked' ? [check.status] : check.because === 'unobservable' ? ['inconclusive'] : [],
  );
  return {
    frame: measured.frame,
    // Data that contradicts even the best mount vouches for no other.
    verdict: deployed && measured.verdict === 'fail' ? 'fail' : worst(verdicts),
    ...(deployed && { deployed }),
    axes: Object.fromEntries(AXES.map((axis, index) => [axis, checks[index]])) as Record<Axis, AxisCheck>,
  };
}

/** A pure function of the measurement and the deployed values, so that anyone can check a stored check. */
export function judgeDeployed(
  measured: readonly SensorResult[],
  deployedOf: (frame: string) => Deployed | undefined,
  { against, tolerance }: Pick<Check, 'against' | 'tolerance'>,
): Check {
  const sensors = measured.map((sensor) => judgeSensor(sensor, deployedOf(sensor.frame), tolerance));
  return { verdict: worst(sensors.map(({ verdict }) => verdict)), against, tolerance, sensors };
}
