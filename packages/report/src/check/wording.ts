import { AXES, type Axis } from '@rigcal/evidence';
import { axisTable, formatQuantity, inWords, listed, printable, sensorTitle } from '../table';
import type { Result } from '../result-schema';
import type { SensorResult } from '../sensor-schema';
import type { AxisCheck, Check, SensorCheck } from './schema';

const CHECK_COLUMNS = ['axis', 'error', 'allowed', 'detectable', 'status'];

export const checkRow = (axis: Axis, check: AxisCheck): string[] =>
  check.status === 'unchecked'
    ? [axis, '', '', '', `unchecked: ${check.because}`]
    : [axis, ...[check.error, check.allowed, check.detectable].map((size) => formatQuantity(axis, size)), check.status];

/** One sensor's check in plain words. */
export function checkSummary({ deployed, axes }: SensorCheck, measured: SensorResult): string {
  if (!deployed) return 'The deployed calibration leaves it out.';
  if (measured.verdict === 'fail') return 'The recording contradicts even the mount that fits it best.';
  if (measured.verdict === 'inconclusive') return 'This recording cannot check it.';
  const errors = (status: 'warn' | 'fail') =>
    AXES.flatMap((axis) => {
      const check = axes[axis];
      return check.status === status ? `${axis} by ${inWords(axis, Math.abs(check.error))}` : [];
    });
  const [wrong, doubtful] = [errors('fail'), errors('warn')];
  const passed = AXES.filter((axis) => axes[axis].status === 'pass');
  const unseen = AXES.filter((axis) => axes[axis].status === 'unchecked' && axes[axis].because === 'unobservable');
  const unstated = deployed.time_offset === undefined && measured.axes.time.status === 'estimated';
  return [
    wrong.length > 0 && `Wrong in ${listed(wrong)}.`,
    doubtful.length > 0 && `Slightly off in ${listed(doubtful)}.`,
    passed.length > 0 && `Holds in ${listed(passed)}.`,
    unseen.length > 0 && `This recording cannot check ${listed(unseen)}.`,
    unstated && `No time offset is deployed; the measured one is ${inWords('time', measured.time_offset)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const CHECK_LEGEND =
  'An error is deployed less measured. It passes within "allowed" and fails beyond twice that. ' +
  'A true error above "detectable" would have failed.';

export function formatCheck({ sensors, reference_frame }: Result, check: Check): string {
  const blocks = check.sensors.map((checked, index) =>
    [
      `${sensorTitle(sensors[index])}: ${checked.verdict}`,
      axisTable(
        CHECK_COLUMNS,
        AXES.map((axis) => checkRow(axis, checked.axes[axis])),
      ),
      ...[checkSummary(checked, sensors[index]), ...sensors[index].reasons].map((text) => `- ${printable(text)}`),
    ].join('\n'),
  );
  const axesLine = `Errors are along and about the axes of ${printable(reference_frame)}.`;
  return [...blocks, `${CHECK_LEGEND}\n${axesLine}\nCheck of ${printable(check.against)}: ${check.verdict}`].join(
    '\n\n',
  );
}
