import { DEFAULT_LIMITS, type Scales } from '@rigcal/evidence';
import { liveParameter } from '@rigcal/protocol';
import { z } from 'zod';
import { backendParameters } from './backend';

const limit = (value: number, what: string) =>
  z.number().positive().default(value).describe(`The largest std of an estimated ${what}`);

export const calibrationParameters = backendParameters.extend({
  max_translation_std: limit(DEFAULT_LIMITS.translation, 'x, y or z, in metres'),
  max_rotation_std: limit(DEFAULT_LIMITS.rotation, 'angle, in radians'),
  max_time_std: limit(DEFAULT_LIMITS.time, 'time offset, in seconds'),
  memory_per_lidar: z
    .number()
    .min(1)
    .default(256)
    .describe('MiB of returns kept for each LiDAR; beyond it they are thinned'),
});
export type CalibrationParameters = z.output<typeof calibrationParameters>;

export const limitsOf = (parameters: CalibrationParameters): Scales => ({
  translation: parameters.max_translation_std,
  rotation: parameters.max_rotation_std,
  time: parameters.max_time_std,
});

export const calibratorParameters = calibrationParameters.extend({
  ...liveParameter,
  window: z.number().min(10).default(60).describe('Live: the seconds of newest data that are kept and solved'),
  alarm_translation: z.number().positive().default(0.02).describe('Live: the least shift that is a move, in metres'),
  alarm_rotation: z.number().positive().default(0.0035).describe('Live: the least turn that is a move, in radians'),
});
export type CalibratorParameters = z.output<typeof calibratorParameters>;

export const alarmSizesOf = (parameters: CalibratorParameters): Scales => ({
  translation: parameters.alarm_translation,
  rotation: parameters.alarm_rotation,
  time: Infinity,
});
