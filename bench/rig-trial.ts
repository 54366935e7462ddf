import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AXES, type Axis, type Verdict } from '@rigcal/evidence';
import { readResult } from '@rigcal/report';
import { errorsOf, writeBag, type RigSpec } from '@rigcal/sim';
import { runFresh } from './fresh-process';

const VERDICT_STATUSES = [0, 1, 3];

interface SensorTrial {
  readonly frame: string;
  readonly kind: 'lidar' | 'imu';
  readonly verdict: Verdict;
  readonly reasons: readonly string[];
  /** The axes that were claimed as estimated. */
  readonly axes: readonly { readonly axis: Axis; readonly error: number; readonly std: number }[];
}

export interface RigTrial {
  readonly seed: number;
  readonly scene: string;
  readonly motion: string;
  readonly seconds: number;
  readonly sensors: readonly SensorTrial[];
}

/** Simulates a rig, calibrates its bag with no guess as a user would, and compares the result with the truth. */
export async function tryRig(spec: RigSpec, backend: string): Promise<RigTrial> {
  const folder = await mkdtemp(join(tmpdir(), 'rigcal-bench-'));
  try {
    const bag = join(folder, 'rig.mcap');
    const truth = await writeBag(spec, bag);
    const args = ['calibrate', bag, '--reference', truth.reference_frame, '--backend', backend, '--out', folder];
    const { seconds } = runFresh('cli', args, { statuses: VERDICT_STATUSES });
    const result = await readResult(join(folder, 'result.json'));
    const sensors = result.sensors.map((found) => {
      const [actual] = truth.sensors.filter(({ frame }) => frame === found.frame);
      const errors = errorsOf(found, actual);
      const axes = AXES.flatMap((axis, index) =>
        found.axes[axis].status === 'estimated'
          ? [{ axis, error: errors[index], std: found.axes[axis].std as number }]
          : [],
      );
      return { frame: found.frame, kind: found.kind, verdict: found.verdict, reasons: found.reasons, axes };
    });
    return { seed: spec.seed, scene: spec.scene.kind, motion: spec.motion.kind, seconds, sensors };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
