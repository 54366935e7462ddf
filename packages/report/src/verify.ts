import { AXES, judge, rigVerdict, withheld, type Judgement } from '@rigcal/evidence';
import { judgeDeployed } from './check/judge-deployed';
import { VERSION } from './installation';
import type { Result } from './result-schema';
import type { SensorResult } from './sensor-schema';

/** Another machine's arithmetic may differ in the last digits. */
const ROUNDING = { relative: 1e-6, absolute: 1e-15 };

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function agree(stored: unknown, derived: unknown): boolean {
  if (typeof stored !== 'number' || typeof derived !== 'number') return stored === derived;
  return Math.abs(stored - derived) <= ROUNDING.relative * Math.abs(stored) + ROUNDING.absolute;
}

/** One line for each place where the two differ, and for a list only its first. */
function disagreements(path: string, stored: unknown, derived: unknown): string[] {
  if (isRecord(stored) && isRecord(derived)) {
    const keys = [...new Set([...Object.keys(stored), ...Object.keys(derived)])];
    const found = keys.flatMap((key) => disagreements(`${path}.${key}`, stored[key], derived[key]));
    return Array.isArray(stored) ? found.slice(0, 1) : found;
  }
  const show = (value: unknown) => JSON.stringify(value) ?? 'nothing';
  return agree(stored, derived) ? [] : [`${path} is ${show(stored)}, but the evidence gives ${show(derived)}`];
}

function rejudge({ evidence, axes, reasons }: SensorResult): Judgement {
  const fixed = AXES.filter((axis) => axes[axis].status === 'fixed');
  try {
    return evidence ? judge(evidence) : withheld('inconclusive', reasons, fixed);
  } catch {
    // Edited numbers need not form a covariance at all.
    return withheld('fail', ['The evidence cannot be judged.'], fixed);
  }
}

function sensorFaults(sensor: SensorResult, sameWording: boolean): string[] {
  const derived = rejudge(sensor);
  // Notes that are no part of the judgement may follow its reasons.
  const stored = { ...sensor, reasons: sensor.reasons.slice(0, derived.reasons.length) };
  const parts = ['verdict', 'axes', 'covariance', 'unobservable_directions', 'reasons'] as const;
  const faults = parts
    .filter((part) => sameWording || part !== 'reasons')
    .flatMap((part) => disagreements(`${sensor.frame}: ${part}`, stored[part], derived[part]));
  const isRotation = agree(Math.hypot(...sensor.T_reference_sensor.rotation), 1);
  return isRotation ? faults : [...faults, `${sensor.frame}: its rotation is not a unit quaternion`];
}

/** Every claim of a result that does not follow from its stored evidence. */
export function verifyResult({ verdict, sensors, check, provenance }: Result): string[] {
  const deployedOf = (frame: string) => check?.sensors.find((sensor) => sensor.frame === frame)?.deployed;
  return [
    ...sensors.flatMap((sensor) => sensorFaults(sensor, provenance.version === VERSION)),
    ...disagreements("the rig's verdict", verdict, rigVerdict(sensors.map((sensor) => rejudge(sensor).verdict))),
    ...disagreements('check', check, check && judgeDeployed(sensors, deployedOf, check)),
  ];
}

type Inputs = Result['provenance']['inputs'];

/** Files are told by their content, so a recording may have been moved or renamed. */
export function verifyInputs(recorded: Inputs, given: Inputs): string[] {
  const missingFrom = (others: Inputs) => (file: Inputs[number]) =>
    !others.some(({ sha256 }) => sha256 === file.sha256);
  return [
    ...given.filter(missingFrom(recorded)).map(({ path }) => `${path} is not a file that the result was made from`),
    ...recorded.filter(missingFrom(given)).map(({ path }) => `no given file has the content that ${path} had`),
  ];
}
