import { verdictSchema } from '@rigcal/evidence';
import { z } from 'zod';
import { checkSchema } from './check/schema';
import { recordedRigSchema } from './rig-schema';
import { sensorResultSchema } from './sensor-schema';

const byName = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);

export const inputSchema = z.object({ path: z.string(), bytes: z.number(), sha256: z.string() });

export const noticeSchema = z.object({ level: z.enum(['info', 'warning']), text: z.string() });
export type Notice = z.infer<typeof noticeSchema>;

const provenanceSchema = z.object({
  version: z.string().describe('Of rigcal'),
  inputs: z.array(inputSchema).describe('Every file that was read'),
  backend: z.enum(['gpu', 'cpu', 'mixed']).describe('Mixed where the nodes did not all take the same'),
  adapter: z.string(),
  kernel_hashes: byName(z.string()),
  settings: byName(byName(z.unknown())).describe('By node'),
  counters: byName(byName(z.number())).describe('Work done, by node'),
  notices: z.array(noticeSchema).describe('What was inferred or skipped on the way'),
});

export const resultSchema = z
  .object({
    version: z.literal(1).describe('Of this format'),
    verdict: verdictSchema,
    reference_frame: z.string(),
    sensors: z.array(sensorResultSchema).describe('Every sensor but the reference, ordered by frame'),
    check: checkSchema.optional().describe('How a deployed calibration stands against these measurements'),
    recorded: recordedRigSchema.optional().describe('Absent for still clouds'),
    provenance: provenanceSchema,
  })
  .meta({ title: 'rigcal result.json' });
export type Result = z.infer<typeof resultSchema>;

export const resultJsonSchema = (): object => z.toJSONSchema(resultSchema, { io: 'input' });
