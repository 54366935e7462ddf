import { AXES } from '@rigcal/evidence';
import { toRpy } from '@rigcal/geometry';
import { formatQuantity, formatStd, type Result, type SensorResult } from '@rigcal/report';
import { errorsOf, type SensorTruth, type Truth } from '@rigcal/sim';
import Table from 'cli-table3';

const valuesOf = ({ T_reference_sensor: T, time_offset }: SensorResult | SensorTruth): number[] => [
  ...T.translation,
  ...toRpy(T.rotation),
  time_offset,
];

function sensorBlock(estimate: SensorResult | undefined, truth: SensorTruth): string {
  if (!estimate) return `${truth.frame}: no result`;
  const [estimates, truths, errors] = [valuesOf(estimate), valuesOf(truth), errorsOf(estimate, truth)];
  const table = new Table({
    head: ['axis', 'truth', 'estimate', 'error', 'std'],
    colAligns: ['left', 'right', 'right', 'right', 'right'],
    style: { head: [], border: [], compact: true },
  });
  for (const [index, axis] of AXES.entries()) {
    const { status, std } = estimate.axes[axis];
    const claim =
      status === 'estimated' && std !== null
        ? [formatQuantity(axis, estimates[index]), formatQuantity(axis, errors[index]), formatStd(axis, std)]
        : [status, '', ''];
    table.push([axis, formatQuantity(axis, truths[index]), ...claim]);
  }
  const reasons = estimate.reasons.map((reason) => `- ${reason}`);
  return [`${truth.frame}: ${estimate.verdict}`, table.toString(), ...reasons].join('\n');
}

/** Each sensor's estimate beside its truth, axis by axis. */
export const formatComparison = ({ sensors, verdict }: Pick<Result, 'sensors' | 'verdict'>, truth: Truth): string =>
  [
    ...truth.sensors.map((sensor) =>
      sensorBlock(
        sensors.find(({ frame }) => frame === sensor.frame),
        sensor,
      ),
    ),
    `Poses and clocks are relative to ${truth.reference_frame}. Errors and stds are along and about its axes.\n` +
      `Verdict: ${verdict}`,
  ].join('\n\n');
