import { AXES, perAxis, remedy } from '@rigcal/evidence';
import { leastBy, range } from '@rigcal/geometry';
import type { Health } from '@rigcal/protocol';
import { isTrusted, type SensorResult } from '@rigcal/report';

export const FIRST_MOTION = 'turn the rig back and forth about two axes, among walls or other flat surfaces';

/** For each axis, its limit over its std, up to 1. */
export function progressOf({ axes, covariance, evidence }: SensorResult): number[] {
  return AXES.map((axis, index) => {
    if (axes[axis].status !== 'unobservable') return 1;
    const std = Math.sqrt(covariance[index * (AXES.length + 1)]);
    return evidence ? Math.min(0.99, perAxis(evidence.limits)[index] / std) : 0;
  });
}

/** How far one sensor's calibration is, and the motion that would help its weakest axis. */
export function coach(subject: string, estimate: SensorResult | undefined): Health {
  if (!estimate) return { subject, level: 'warning', message: `not solved yet: ${FIRST_MOTION}` };
  const { verdict, reasons, evidence } = estimate;
  const progress = progressOf(estimate);
  const percents = progress.map((share) => `${Math.floor(100 * share)}%`);
  const values = { verdict, ...Object.fromEntries(AXES.map((axis, index) => [axis, percents[index]])) };
  if (verdict === 'pass') return { subject, level: 'ok', message: 'calibrated', values };
  if (!isTrusted(estimate) || !evidence) {
    return { subject, level: verdict === 'fail' ? 'error' : 'warning', message: `${verdict}: ${reasons[0]}`, values };
  }
  const lacking = AXES.flatMap((axis, index) => (progress[index] < 1 ? `${axis} ${percents[index]}` : []));
  const weakest = AXES[leastBy(range(AXES.length), (index) => progress[index])];
  const message = `still to go: ${lacking.join(', ')}. Next, ${remedy(weakest, evidence.method)}`;
  return { subject, level: 'warning', message, values };
}
