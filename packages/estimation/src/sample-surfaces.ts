import { quantile, scramble } from '@rigcal/geometry';
import { pickReturns, squaredRange, type Returns } from './returns';

const CANDIDATES_PER_SAMPLE = 3;
const KNEE_SAMPLES = 300;

/** One index from each of `runs` equal runs of `length`, placed at random so that it aliases with no beam or column. */
function spreadIndices(length: number, runs: number, seed: number): Int32Array {
  const indices = new Int32Array(Math.min(runs, length));
  const run = length / indices.length;
  for (let index = 0, first = 0; index < indices.length; index++) {
    const end = Math.min(length, ((index + 1) * run + 1e-6) | 0);
    indices[index] = first + ((scramble(seed + index) * (end - first)) | 0);
    first = end;
  }
  return indices;
}

function squaredRanges({ points }: Returns, indices: Int32Array): Float32Array {
  const squares = new Float32Array(indices.length);
  for (let index = 0; index < indices.length; index++) squares[index] = squaredRange(points, indices[index]);
  return squares;
}

/**
 * About `wanted` returns, favouring distant ones so that surfaces are covered evenly. A voxel filter would do that
 * too, but it keeps too many of the noisy returns that stray across a voxel's face, which shifts a level floor.
 */
export function sampleSurfaces(returns: Returns, wanted: number, seed: number): Returns {
  if (returns.beams.length <= wanted) return returns;
  const knee = quantile(squaredRanges(returns, spreadIndices(returns.beams.length, KNEE_SAMPLES, 0)), 0.8);
  const offset = (scramble(seed) * 2 ** 29) | 0;
  const candidates = spreadIndices(returns.beams.length, CANDIDATES_PER_SAMPLE * wanted, offset);
  const appeals = squaredRanges(returns, candidates);
  let total = 0;
  for (let index = 0; index < appeals.length; index++) total += appeals[index] /= appeals[index] + knee;
  let count = 0;
  for (let index = 0; index < appeals.length; index++) {
    // Without a branch, which no processor could predict.
    candidates[count] = candidates[index];
    count += Number(scramble(offset - 1 - index) * total < wanted * appeals[index]);
  }
  return pickReturns(returns, candidates.subarray(0, count));
}
