import { DEFAULT_LIMITS, type Scales } from '@rigcal/evidence';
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
