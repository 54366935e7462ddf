import { AXES, type Axis } from '@rigcal/evidence';
import { DEGREE, toRpy } from '@rigcal/geometry';
import Table from 'cli-table3';
import type { Result } from './result-schema';
import type { SensorResult } from './sensor-schema';

const MILLIMETRES = { symbol: 'mm', size: 1e-3, decimals: 1 };
const DEGREES = { symbol: '°', size: DEGREE, decimals: 3 };
const MILLISECONDS = { symbol: 'ms', size: 1e-3, decimals: 2 };
const SECONDS = { symbol: 's', size: 1, decimals: 5 };
const UNITS = [MILLIMETRES, MILLIMETRES, MILLIMETRES, DEGREES, DEGREES, DEGREES, MILLISECONDS];

/** A value along an axis in the unit that people read. Clocks can differ by decades, which reads better in seconds. */
export function formatQuantity(axis: Axis, value: number): string {
  const { symbol, size, decimals } = axis === 'time' && Math.abs(value) >= 10 ? SECONDS : UNITS[AXES.indexOf(axis)];
  return `${Number((value / size).toFixed(decimals)).toFixed(decimals)} ${symbol.padEnd(2)}`;
}

/** A std too small for the digits shown is rounded up to the last one: none is zero. */
export function formatStd(axis: Axis, std: number): string {
  const { size, decimals } = UNITS[AXES.indexOf(axis)];
  return `± ${formatQuantity(axis, Math.max(std, size / 10 ** decimals))}`;
}

/** A quantity within a sentence. Rounded `up`, it is never zero. */
export function inWords(axis: Axis, value: number, rounding?: 'up'): string {
  const { size, decimals } = UNITS[AXES.indexOf(axis)];
  const step = size / 10 ** decimals;
  return formatQuantity(axis, rounding ? Math.ceil(value / step) * step : value)
    .trim()
    .replace(' °', '°');
}

export const formatDrift = (drift: number): string => `${(drift * 1e6).toFixed(1)} µs/s`;

export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Text from a recording must not steer the terminal or break a line. */
export const printable = (text: string): string => text.replace(/\s*\n\s*/g, ' ').replace(/\p{Cc}/gu, '\ufffd');

type Placed = Pick<SensorResult, 'T_reference_sensor' | 'time_offset'>;

export const axisValues = ({ T_reference_sensor: T, time_offset }: Placed): number[] => [
  ...T.translation,
  ...toRpy(T.rotation),
  time_offset,
];

export function axisRows(sensor: SensorResult): string[][] {
  const [{ axes }, values] = [sensor, axisValues(sensor)];
  // A turn about the reference's z changes yaw alone, but one about its x or y can change all three angles.
  const tiltIsUnknown = axes.roll.status === 'unobservable' || axes.pitch.status === 'unobservable';
  return AXES.map((axis, index) => {
    const { status, std } = axes[axis];
    if (status === 'unobservable') return [axis, '', '', 'unobservable'];
    const spread = status === 'estimated' && std !== null ? formatStd(axis, std) : '';
    if (tiltIsUnknown && UNITS[index] === DEGREES && spread) return [axis, '', spread, 'estimated, given the tilt'];
    return [axis, formatQuantity(axis, values[index]), spread, status];
  });
}

/** Numbers align to the right, and words to the left. */
export function axisTable(head: string[], rows: readonly string[][]): string {
  const colAligns = head.map((title) => (['axis', 'status', 'stage'].includes(title) ? 'left' : 'right'));
  const table = new Table({ head, colAligns, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  return table.toString();
}

export const sensorTitle = ({ frame, kind }: SensorResult): string =>
  `${printable(frame)} (${kind === 'imu' ? 'IMU' : 'LiDAR'})`;

function sensorBlock(sensor: SensorResult, reference: string): string {
  const [frame, parent] = [printable(sensor.frame), printable(reference)];
  return [
    `${sensorTitle(sensor)}: ${sensor.verdict}`,
    `p_${parent} = R · p_${frame} + (x, y, z)    t_${parent} = t_${frame} + time`,
    axisTable(['axis', 'value', 'std', 'status'], axisRows(sensor)),
    ...(sensor.time_drift === undefined ? [] : [`Its clock drifts by ${formatDrift(sensor.time_drift)}.`]),
    ...sensor.reasons.map((reason) => `- ${printable(reason)}`),
  ].join('\n');
}

export const formatTable = ({ sensors, reference_frame, verdict }: Result): string =>
  [
    ...sensors.map((sensor) => sensorBlock(sensor, reference_frame)),
    `R = Rz(yaw) · Ry(pitch) · Rx(roll). Stds are along and about the axes of ${printable(reference_frame)}.\n` +
      `Verdict: ${verdict}`,
  ].join('\n\n');
