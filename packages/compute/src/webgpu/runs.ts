import type { MountTrial } from '../compute';
import { put } from '../put';
import { TILE } from './layout';

/** The device adds up a run in f32, and the host adds a trial's runs in f64. */
const RUN_LENGTH = 128 * TILE;
/** Bounds a batch's scratch memory, and keeps its dispatches within WebGPU's default limit. */
const BATCH_TILES = 32768;
const RUN_STRIDE = 12;

export interface Batch {
  readonly firstRun: number;
  endRun: number;
  tiles: number;
}

export interface Runs {
  /** As `Run` in matching.wgsl. */
  readonly packed: Float32Array;
  readonly count: number;
  readonly batches: readonly Batch[];
}

export const runCountOf = ({ count }: MountTrial): number => Math.ceil(count / RUN_LENGTH);

/** A trial is cut up the same way whatever comes with it, so its sums have the same bits in any company. */
export function cutIntoRuns(trials: readonly MountTrial[]): Runs {
  const packed = new Float32Array(RUN_STRIDE * trials.reduce((total, trial) => total + runCountOf(trial), 0));
  const words = new Uint32Array(packed.buffer);
  let batch: Batch = { firstRun: 0, endRun: 0, tiles: 0 };
  const batches = [batch];
  for (const { first, count, mount, timeOffset, timeDrift } of trials) {
    for (let done = 0; done < count; done += RUN_LENGTH) {
      const length = Math.min(RUN_LENGTH, count - done);
      const tiles = Math.ceil(length / TILE);
      if (batch.tiles + tiles > BATCH_TILES) {
        batches.push((batch = { firstRun: batch.endRun, endRun: batch.endRun, tiles: 0 }));
      }
      const at = RUN_STRIDE * batch.endRun++;
      put(packed, at, mount.rotation);
      put(packed, at + 4, mount.translation);
      packed[at + 7] = timeOffset;
      packed[at + 8] = timeDrift;
      words[at + 9] = first + done;
      words[at + 10] = length;
      words[at + 11] = batch.tiles;
      batch.tiles += tiles;
    }
  }
  return { packed, count: batch.endRun, batches };
}
