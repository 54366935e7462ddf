import { z } from 'zod';
import { AXES } from './axes';

export const verdictSchema = z.enum(['pass', 'partial', 'inconclusive', 'fail']);
export type Verdict = z.infer<typeof verdictSchema>;

export const axisClaimSchema = z.object({
  status: z.enum(['estimated', 'fixed', 'unobservable']),
  std: z.number().nonnegative().nullable(),
});
export type AxisClaim = z.infer<typeof axisClaimSchema>;

export const evidenceSchema = z.object({ fixed: z.array(z.enum(AXES)) });
export type Evidence = z.infer<typeof evidenceSchema>;
