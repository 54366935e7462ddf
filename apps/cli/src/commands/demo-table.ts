import { AXES } from '@rigcal/evidence';
import { axisTable, axisValues, formatQuantity, formatStd, type Result, type SensorResult } from '@rigcal/report';
import { errorsOf, type SensorTruth, type Truth } from '@rigcal/sim';

function sensorBlock(estimate: SensorResult | undefined, truth: SensorTruth): string {
  if (!estimate) return `${truth.frame}: no result`;
  const [estimates, truths, errors] = [axisValues(estimate), axisValues(truth), errorsOf(estimate, truth)];
  const rows = AXES.map((axis, index) => {
    const { status, std } = estimate.axes[axis];
    const claim =
      status === 'estimated' && std !== null
        ? [formatQuantity(axis, estimates[index]), formatQuantity(axis, errors[index]), formatStd(axis, std)]
        : [status, '', ''];
    return [axis, formatQuantity(axis, truths[index]), ...claim];
  });
  const table = axisTable(['axis', 'truth', 'estimate', 'error', 'std'], rows);
  const reasons = estimate.reasons.map((reason) => `- ${reason}`);
  return [`${truth.frame}: ${estimate.verdict}`, table, ...reasons].join('\n');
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
