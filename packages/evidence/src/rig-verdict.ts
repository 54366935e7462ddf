import type { Verdict } from './schema';

export function rigVerdict(sensors: readonly Verdict[]): Verdict {
  if (sensors.includes('fail')) return 'fail';
  if (sensors.every((verdict) => verdict === 'inconclusive')) return 'inconclusive';
  return sensors.every((verdict) => verdict === 'pass') ? 'pass' : 'partial';
}
