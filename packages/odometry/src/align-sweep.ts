import { CUTOFF_STDS, noiseOf, type Compute } from '@rigcal/compute';
import { clamp, norm, poseError, vec3At } from '@rigcal/geometry';
import { Correction } from './correction';
import type { LocalMap } from './local-map';
import { spreadOf, type Belief } from './motion-filter';
import type { Square } from './square';
import { sweepPath } from './sweep';
import { mobilityOf, sweepEquations } from './sweep-equations';

const MOST_ITERATIONS = 10;
/** The cutoff narrows no faster than this, so that a direction few points speak for is not lost on the way. */
const NARROWING = 0.5;
/** In voxels. Real surfaces differ in roughness, and a cutoff left to follow the noise ends with only the smoothest. */
const NARROWEST_CUTOFF = 0.5;
/** Neighbouring returns share the map's errors, so each is trusted this many times less than its own noise. */
export const SHARED_ERROR = 3;
/** A normal fitted to the centroids of a few voxels is off by about this times noise / voxel. */
const TILT = 0.25;
/** A step this small a share of the noise, at the scene's range, ends the iteration. */
const SETTLED = 0.5;
/** Surprise sinks no faster than this from sweep to sweep, as one good prediction may be luck. */
const LULL = 0.7;

export interface Alignment {
  readonly belief: Belief;
  /** Zero where nothing was matched. */
  readonly noise: number;
  /** The share of returns that lie on a plane of the map. */
  readonly overlap: number;
  /** Whether the sweep left some direction of motion unseen. */
  readonly open: boolean;
  /** How far off the prediction was, as a share of its spread. */
  readonly surprise: number;
}

export interface SweepProblem {
  readonly points: Float32Array;
  readonly duration: number;
  readonly range: number;
  readonly prior: Belief;
  readonly last: Alignment;
}

export const unaligned = (belief: Belief): Alignment => ({ belief, noise: 0, overlap: 0, open: true, surprise: 1 });

/** How far the part of a step that starts at `at` moves a return at `range`. */
const shiftOf = (step: ArrayLike<number>, at: number, range: number) =>
  norm(vec3At(step, at)) + range * norm(vec3At(step, at + 3));

/** Point-to-plane Gauss-Newton on the pose and the motion within the sweep, from a wide cutoff to a narrow one. */
export async function alignSweep(
  compute: Compute,
  maps: readonly LocalMap[],
  { points, duration, range, prior, last }: SweepProblem,
): Promise<Alignment> {
  using returns = compute.upload(points);
  const correction = new Correction(prior);
  let mobility: Square | undefined;
  const spread = spreadOf(prior, range);
  let [noise, overlap, open] = [0, 0, true];
  for (const { surface, voxel } of maps) {
    let cutoff = last.open ? surface.radius : Math.min(surface.radius, voxel + 2 * last.surprise * spread);
    for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
      const gate = { reach: Math.min(surface.radius, voxel + cutoff), cutoff };
      const matching = compute.matchSweep(surface, returns, sweepPath(correction.motion, duration), gate);
      mobility ??= mobilityOf(points, prior.pose.rotation, duration);
      const sums = await matching;
      noise = clamp(noiseOf(sums), voxel / 50, cutoff);
      overlap = sums.inliers / Math.max(sums.count, 1);
      // Until a sweep has settled, its own noise is mostly misalignment.
      const tilt = (TILT * Math.min(noise, last.noise || noise)) / voxel;
      const equations = sweepEquations(sums, duration, { noise: SHARED_ERROR * noise, tilt, mobility });
      open = equations.hold !== undefined;
      const step = correction.stepFor(equations);
      const moved = shiftOf(step, 0, range) + (shiftOf(step, 6, range) * duration) / 4;
      // Matches say nothing of what lies beyond their reach.
      correction.take(moved > surface.radius ? step.map((part) => (part * surface.radius) / moved) : step);
      const wanted = Math.max(CUTOFF_STDS * noise, NARROWEST_CUTOFF * voxel) + moved;
      if (moved < SETTLED * noise && wanted > NARROWING * cutoff) break;
      cutoff = clamp(wanted, NARROWING * cutoff, cutoff);
    }
  }
  const belief = correction.belief();
  const surprise = Math.max(shiftOf(poseError(belief.pose, prior.pose), 0, range) / spread, LULL * last.surprise);
  return { belief, noise: overlap > 0 ? noise : 0, overlap, open, surprise };
}
