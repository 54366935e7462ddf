import { DEGREE } from '@rigcal/geometry';
import type { TimeConvention } from '@rigcal/messages';
import type { FiringOrder } from './firing-order';
import type { LidarSurvey } from './survey';

const milliseconds = (seconds: number): string => `${(1000 * seconds).toFixed(1)} ms`;

function describeOrder(order: FiringOrder): string {
  if (order.kind !== 'turn' && order.kind !== 'rings') return `the order of its ${order.kind}`;
  const seam = order.kind === 'rings' && order.seam !== undefined ? ` from ${(order.seam / DEGREE).toFixed(0)}°` : '';
  return `azimuth, ${order.spin < 0 ? 'clockwise' : 'counterclockwise'}${seam}`;
}

function durationOf({ timing }: LidarSurvey): number {
  if (timing.kind === 'none') return 0;
  return timing.kind === 'measured' ? timing.convention.duration : timing.period * timing.order.share;
}

/** Seconds from a cloud's stamp to its last return. */
export function sweepAfterStamp(survey: LidarSurvey): number {
  const { timing, stampDelay } = survey;
  return durationOf(survey) + (timing.kind === 'measured' ? timing.convention.lead : 0) - stampDelay;
}

export function stampPlace(survey: LidarSurvey): 'start' | 'middle' | 'end' {
  const remaining = sweepAfterStamp(survey) / durationOf(survey);
  return remaining < 0.25 ? 'end' : remaining < 0.75 ? 'middle' : 'start';
}

const ORIGINS: Record<TimeConvention['origin'], string> = {
  stamp: 'from the stamp',
  absolute: "on the stamps' clock",
  other: 'on another clock than the stamps, so only its differences count',
};

export function describeTiming(survey: LidarSurvey): string {
  const { timing } = survey;
  if (timing.kind === 'none') return `${timing.reason}: each cloud is taken as one instant`;
  const stamped = `stamped at its ${stampPlace(survey)}`;
  if (timing.kind === 'inferred') {
    const sweep = milliseconds(durationOf(survey));
    return `${timing.reason}: times follow ${describeOrder(timing.order)}, over a sweep of ${sweep} ${stamped}`;
  }
  const { unit, origin, duration } = timing.convention;
  return `point times are field ${timing.field}, in ${unit} ${ORIGINS[origin]}; a sweep takes ${milliseconds(duration)}, ${stamped}`;
}
