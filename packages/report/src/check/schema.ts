import { AXES } from '@rigcal/evidence';
import { z } from 'zod';
import { poseSchema } from '../sensor-schema';

const checkVerdictSchema = z.enum(['pass', 'partial', 'warn', 'inconclusive', 'fail']);
export type CheckVerdict = z.infer<typeof checkVerdictSchema>;

const axisCheckSchema = z.discriminatedUnion('status', [
  z.object({
    status: z.enum(['pass', 'warn', 'fail']),
    error: z.number().describe("Deployed less measured, along or about the reference's axes"),
    allowed: z.number().describe('The largest error that passes; beyond twice this it fails'),
    detectable: z.number().describe('The smallest true error that would have failed'),
  }),
  z.object({ status: z.literal('unchecked'), because: z.enum(['unobservable', 'not stated']) }),
]);
export type AxisCheck = z.infer<typeof axisCheckSchema>;

const deployedSchema = z.object({
  T_reference_sensor: poseSchema,
  time_offset: z.number().optional().describe('A TF tree or a URDF states none'),
});
export type Deployed = z.infer<typeof deployedSchema>;

const sensorCheckSchema = z.object({
  frame: z.string(),
  verdict: checkVerdictSchema,
  deployed: deployedSchema.optional().describe('Absent where the deployed calibration leaves the sensor out'),
  axes: z.record(z.enum(AXES), axisCheckSchema),
});
export type SensorCheck = z.infer<typeof sensorCheckSchema>;

export const checkSchema = z.object({
  verdict: checkVerdictSchema,
  against: z.string().describe('A file, or /tf_static'),
  tolerance: z.object({ translation: z.number(), rotation: z.number(), time: z.number() }).describe('m, rad and s'),
  sensors: z.array(sensorCheckSchema).describe('In the order of the measured sensors'),
});
export type Check = z.infer<typeof checkSchema>;
