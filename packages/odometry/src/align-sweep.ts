import { CUTOFF_STDS, noiseOf, type Cloud, type Compute } from '@rigcal/compute';
import { clamp, norm, vec3At } from '@rigcal/geometry';
import type { LocalMap } from './local-map';
import { Correction, type Belief } from './motion-filter';
import { sweepPath } from './sweep';

const MOST_ITERATIONS = 12;
/** The cutoff narrows no faster than this, so that a direction few points speak for is not lost on the way. */
const NARROWING = 0.4;
/** Neighbouring returns share the map's errors, so each is trusted this many times less than its own noise. */
const SHARED_ERROR = 3;
/** A step this small a share of the noise, at the scene's range, ends the iteration. */
const SETTLED = 0.3;

export interface Alignment {
  readonly belief: Belief;
  readonly noise: number;
  /** The share of returns that lie on a plane of the map. */
  readonly overlap: number;
}

export interface SweepProblem {
  readonly returns: Cloud;
  readonly duration: number;
  readonly range: number;
  readonly prior: Belief;
}

/** Point-to-plane Gauss-Newton on the pose and the motion within the sweep, from a wide cutoff to a narrow one. */
export async function alignSweep(
  compute: Compute,
  maps: readonly LocalMap[],
  problem: SweepProblem,
): Promise<Alignment> {
  const { returns, duration, range, prior } = problem;
  const correction = new Correction(prior);
  let noise = Infinity;
  let overlap = 0;
  for (const { surface, voxel } of maps) {
    let cutoff = surface.radius;
    for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
      const reach = Math.min(surface.radius, voxel + cutoff);
      const sums = await compute.matchSweep(surface, returns, sweepPath(correction.motion, duration), {
        reach,
        cutoff,
      });
      noise = clamp(noiseOf(sums), voxel / 50, cutoff);
      overlap = sums.inliers / Math.max(sums.count, 1);
      const step = correction.step(sums, duration, SHARED_ERROR * noise);
      const shift = (at: number) => norm(vec3At(step, at)) + range * norm(vec3At(step, at + 3));
      const moved = shift(0) + (shift(6) * duration) / 4;
      const narrowed = clamp(CUTOFF_STDS * noise + moved, NARROWING * cutoff, cutoff);
      if (moved < SETTLED * noise && narrowed > NARROWING * cutoff) break;
      cutoff = narrowed;
    }
  }
  return { belief: correction.belief(), noise, overlap };
}
