import { TIME_ORIGINS } from '@rigcal/messages';
import { liveParameter, patternsSchema } from '@rigcal/protocol';
import { z } from 'zod';

const overridesSchema = z
  .strictObject({
    time_field: z.string().describe("The field with each point's time, or none to infer the times"),
    time_unit: z.enum(['s', 'ms', 'us', 'ns']).describe('Of the time field'),
    time_origin: z
      .enum(TIME_ORIGINS)
      .describe('What the time field counts from; with other, only its differences count'),
    stamp_at: z
      .enum(['start', 'middle', 'end'])
      .describe("The stamp's place in the sweep, where the points do not say"),
    sweep_duration: z
      .number()
      .nonnegative()
      .describe('Seconds for one turn of a LiDAR with no times; 0 for an instant'),
    spin: z.enum(['clockwise', 'counterclockwise']).describe('Of a LiDAR with no times, seen from +z'),
    seam_deg: z.number().describe('The azimuth at which its sweep starts, from +x towards +y'),
    beam_field: z.string().describe('The field that says which laser made a point, or none'),
    gyro_unit: z.enum(['rad/s', 'deg/s']),
    accel_unit: z.enum(['m/s^2', 'g']),
  })
  .partial();
export type Overrides = z.output<typeof overridesSchema>;

export const parametersSchema = z.strictObject({
  reference: z.string().optional().describe('The LiDAR that the others are placed against; by default the widest view'),
  guess: z.string().optional().describe('A result.json, URDF or YAML with a first guess; by default /tf_static'),
  obey_fixed: z.boolean().default(true).describe('With false, axes that the guess calls fixed are measured too'),
  max_points: z
    .int()
    .nonnegative()
    .default(32768)
    .describe('Larger clouds are thinned to this many points; 0 keeps all'),
  ...liveParameter,
  include: patternsSchema.describe('Live: the only sensor topics to use. * stands for any text'),
  exclude: patternsSchema.describe('Live: topics to leave out'),
  sensors: z.record(z.string(), overridesSchema).default({}).describe('What to use instead of an inference, by sensor'),
});
export type Parameters = z.output<typeof parametersSchema>;
