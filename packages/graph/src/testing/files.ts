import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { EMPTY } from 'rxjs';
import { z } from 'zod';
import { loadLaunchFile } from '../launch/launch-file';
import { defineNode } from '../node';

const root = mkdtempSync(join(tmpdir(), 'rigcal-launch-'));
afterAll(() => rmSync(root, { recursive: true }));

export const player = defineNode({
  executable: 'player',
  parameters: z.strictObject({
    bag: z.string().default('none'),
    rate: z.number().positive().default(1).describe('Times real time'),
    loop: z.boolean().default(false),
    topics: z.array(z.string()).default([]),
  }),
  run: () => EMPTY,
});

export const solver = defineNode({
  executable: 'solver',
  parameters: z.object({
    backend: z.enum(['auto', 'gpu', 'cpu']).default('auto'),
    overrides: z
      .record(z.string(), z.strictObject({ time_unit: z.string().optional(), scale: z.number().optional() }))
      .default({}),
  }),
  run: () => EMPTY,
});

/** Writes the files into a folder of their own and loads main.yaml. */
export function load(files: Record<string, string>, args: Record<string, string> = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const options = { arguments: args, definitions: [player, solver], packageDirectory: '/opt/rigcal' };
  return loadLaunchFile(join(folder, 'main.yaml'), options);
}
