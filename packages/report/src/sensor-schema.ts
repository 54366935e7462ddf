import { AXES, axisClaimSchema, evidenceSchema, verdictSchema } from '@rigcal/evidence';
import { z } from 'zod';

const vector = z.tuple([z.number(), z.number(), z.number()]).readonly();

export const poseSchema = z.object({
  translation: vector.describe('Metres'),
  rotation: z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly().describe('Unit quaternion, xyzw'),
});

/** One sensor's entry of result.json. */
export const sensorResultSchema = z.object({
  frame: z.string(),
  kind: z.enum(['lidar', 'imu']),
  verdict: verdictSchema,
  reasons: z.array(z.string()).describe('Why the verdict is what it is, and what to record next, in plain words'),
  T_reference_sensor: poseSchema.describe('p_reference = T_reference_sensor · p_sensor'),
  time_offset: z.number().describe('Seconds: t_reference = t_sensor + time_offset, at the end of the data'),
  time_drift: z.number().optional().describe('Growth of time_offset in s/s, where the data shows any'),
  axes: z.record(z.enum(AXES), axisClaimSchema),
  covariance: z.array(z.number()).length(49).describe('Row-major over x, y, z, roll, pitch, yaw and time'),
  unobservable_directions: z.array(z.array(z.number()).length(7)).describe('Unit vectors over the same seven axes'),
  guess: z.object({ T_reference_sensor: poseSchema, time_offset: z.number() }).optional(),
  imu: z
    .object({ gyro_bias: vector.describe('rad/s'), accelerometer_bias: vector.describe('m/s²') })
    .optional()
    .describe("In the IMU's frame, at the end of the data"),
  moved_before_end: z
    .number()
    .optional()
    .describe('If the sensor was knocked: the last seconds of data, all after it, that were used'),
  moved_at: z.number().optional().describe("If the sensor was knocked: when, in seconds on the reference's clock"),
  evidence: evidenceSchema.nullable().describe('Null where no fit could be made'),
});
export type SensorResult = z.infer<typeof sensorResultSchema>;

/** Every axis but time. */
export const MOUNT_AXES = AXES.slice(0, 6);

/** Whether its pose is a measurement, at least in part. */
export const isTrusted = ({ verdict }: Pick<SensorResult, 'verdict'>): boolean =>
  verdict === 'pass' || verdict === 'partial';
