import { z } from 'zod';
import { AXES } from './axes';

export const verdictSchema = z.enum(['pass', 'partial', 'inconclusive', 'fail']);
export type Verdict = z.infer<typeof verdictSchema>;

export const axisClaimSchema = z.object({
  status: z.enum(['estimated', 'fixed', 'unobservable']),
  std: z.number().nonnegative().nullable(),
});
export type AxisClaim = z.infer<typeof axisClaimSchema>;

const axisVector = z.array(z.number()).length(AXES.length);
const mountVector = z.array(z.number()).length(6);
const axisMatrix = z.array(z.number()).length(AXES.length ** 2);
const grouping = z.enum(['time', 'space', 'beam']);
export type Grouping = z.infer<typeof grouping>;

const residuals = z.object({
  count: z.number(),
  inlier_share: z.number(),
  rms: z.number().describe("Of the inliers, in units of the fit's noise"),
});

const candidate = z.object({
  support: z.number().describe("Share of the sampled returns that lie on the reference's surfaces"),
  conflict: z.number().describe('Share of the testable returns that lie where the other sensor sees empty space'),
  from_best: mountVector.describe('How far its mount lies from the chosen one'),
  from_guess: mountVector.optional(),
});
export type CandidateScore = z.infer<typeof candidate>;

/** Everything a verdict is computed from. */
export const evidenceSchema = z.object({
  method: z.enum(['map', 'snapshot', 'motion', 'spline']),
  limits: z
    .object({ translation: z.number(), rotation: z.number(), time: z.number() })
    .describe('The largest std of an estimated axis, in m, rad and s'),
  fixed: z.array(z.enum(AXES)),
  marginal_covariance: axisMatrix.describe('From the residuals, with every other unknown marginalised'),
  inherited_covariance: axisMatrix
    .optional()
    .describe('Uncertainty from outside the fit: the map it was placed in, or a clock that no turning matched'),
  chained_through: z.string().optional().describe("The LiDAR whose map it was placed in, if not the reference's"),
  cross_checks: z
    .array(
      z.object({
        by: z.enum(['map', 'planes', 'loop', 'release']),
        through: z.string().optional(),
        gap: axisVector,
        std: axisVector,
      }),
    )
    .optional()
    .describe(
      'How far the answer by another method, through another LiDAR, or with the fixed axes released lies from this; and the std expected of that gap',
    ),
  jackknife: z.array(z.object({ over: grouping, blocks: z.number(), std: axisVector })),
  holdout: z
    .object({ over: grouping, training: residuals, held_out: residuals })
    .describe('Residuals at the estimate made without every third block'),
  controls: z
    .array(
      z.object({
        axis: z.enum(AXES),
        step: z.number(),
        forward: z.number(),
        backward: z.number(),
        scatter: z.number().describe('How far chance alone moves these scores'),
      }),
    )
    .describe('The rise of the held-out χ² when an axis is pushed each way, and the others follow as best they can'),
  rounds: z.array(
    z.object({
      change: axisVector.describe('How far the estimate moved in this round'),
      noise: z.record(z.string(), z.number()).describe('Each kind of residual, in SI units'),
    }),
  ),
  drift: z.number().optional().describe('The fitted time drift, however slight'),
  misfit: z.record(z.string(), z.number()).describe("Each kind of residual, over what the sensor's own noise allows"),
  search: z
    .object({
      turned: z.boolean().describe('Whether the rig turned enough for a wrong mount to leave the map'),
      best: candidate,
      rivals: z.array(candidate),
    })
    .optional()
    .describe('Distinct alignments found'),
});
export type Evidence = z.infer<typeof evidenceSchema>;
