import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareOutput, RESULT_FILES, resultContents, TemporaryFolder, writeOutputs, writing } from '@rigcal/report';
import { demoRig, writeBag } from '@rigcal/sim';
import { exitStatus } from '../exit-status';
import type { BackendOptions } from '../options';
import { calibrateBag } from '../replay';
import { formatComparison } from './demo-table';

export interface DemoOptions extends BackendOptions {
  readonly out?: string;
  readonly seed: number;
}

const TRUTH_FILE = 'truth.json';

const secondsSince = (start: number): string => ((performance.now() - start) / 1000).toFixed(1);

export async function runDemo({ out, seed, backend }: DemoOptions): Promise<void> {
  if (out) await prepareOutput(out, [...RESULT_FILES, TRUTH_FILE]);
  const rig = demoRig(seed);
  using folder = await writing(tmpdir(), () => new TemporaryFolder(join(tmpdir(), 'rigcal-demo-')));
  const bag = join(folder.path, 'demo.mcap');
  console.error(`simulating two LiDARs and an IMU, carried about a room for ${rig.duration} s`);
  const truth = await writing(bag, () => writeBag(rig, bag));

  console.error('calibrating with no guess');
  const start = performance.now();
  // While the folder stands, Ctrl-C has to wait for a pause in which to remove it, and a solve makes none.
  const onRead = () => folder[Symbol.dispose]();
  const { result, views } = await calibrateBag({ bag, backend, reference: truth.reference_frame, onRead });
  console.log(`${formatComparison(result, truth)}\nCalibrated in ${secondsSince(start)} s.`);
  process.exitCode = exitStatus(result.verdict);

  if (!out) return;
  const contents = { ...(await resultContents(result, views)), [TRUTH_FILE]: `${JSON.stringify(truth, null, 2)}\n` };
  for (const path of await writeOutputs(out, contents)) console.error(`wrote ${path}`);
}
