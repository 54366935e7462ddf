import { liveParameter } from '@rigcal/protocol';
import { z } from 'zod';

export const parameters = z.strictObject({
  out: z.string().optional().describe('Folder to save the result in. A live run starts from the one it finds there'),
  guess: z.string().optional().describe("scan_ingest's guess, which the monitor then refuses to replace"),
  ...liveParameter,
  baseline: z.string().optional().describe('Live: a result.json to start from instead'),
  publish_tf: z.boolean().default(false).describe('Live: put each sensor on /tf_static, as <sensor>_calibrated'),
});
export type Parameters = z.output<typeof parameters>;
