import { backendParameters } from '@rigcal/node-support';
import { liveParameter } from '@rigcal/protocol';
import { z } from 'zod';

export const parametersSchema = backendParameters.extend({
  ...liveParameter,
  reference_only: z.boolean().default(false).describe('From a bag, follow only the reference. Calibration needs all'),
});
export type Parameters = z.output<typeof parametersSchema>;
