import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@rigcal/messages';
import { prepareOutput, writeOutput, writeResult } from '@rigcal/report';
import { demoRig, writeBag } from '@rigcal/sim';
import { exitStatus } from '../exit-status';
import type { BackendOptions } from '../options';
import { calibrateBag } from '../replay';
import { formatComparison } from './demo-table';

export interface DemoOptions extends BackendOptions {
  readonly out?: string;
  readonly seed: number;
}

/** A folder that goes when the process does, however it ends: the bag in it is large. */
function temporaryFolder(): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), 'rigcal-demo-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
      process.once(signal, () => process.exit(128 + constants.signals[signal]));
    return folder;
  } catch (error) {
    throw new InputError(`${tmpdir()}: cannot hold the demo's recording: ${(error as Error).message}`);
  }
}

const secondsSince = (start: number): string => ((performance.now() - start) / 1000).toFixed(1);

export async function runDemo({ out, seed, backend }: DemoOptions): Promise<void> {
  if (out) await prepareOutput(out);
  const rig = demoRig(seed);
  const bag = join(temporaryFolder(), 'demo.mcap');
  console.error(`simulating two LiDARs and an IMU, carried about a room for ${rig.duration} s`);
  const truth = await writeBag(rig, bag);

  console.error('calibrating with no guess');
  const start = performance.now();
  const { result, views } = await calibrateBag({ bag, backend, reference: truth.reference_frame });
  console.log(`${formatComparison(result, truth)}\nCalibrated in ${secondsSince(start)} s.`);
  process.exitCode = exitStatus(result.verdict);

  if (!out) return;
  const truthText = `${JSON.stringify(truth, null, 2)}\n`;
  for (const path of [...(await writeResult(out, result, views)), await writeOutput(out, 'truth.json', truthText)])
    console.error(`wrote ${path}`);
}
