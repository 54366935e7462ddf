import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { Pose } from '../pose';
import { expRotation } from '../rotation';
import type { Vec3 } from '../vector';

/** Repeatable values, each uniform within ± its size. */
export function seeded(seed: number) {
  const generator = xoroshiro128plus(seed);
  // The first draws after a small seed are nearly the same for every seed.
  generator.jump();
  const number = (size = 1) => size * (2 * uniformFloat64(generator) - 1);
  const vector = (size = 1): Vec3 => [number(size), number(size), number(size)];
  const numbers = (length: number, size = 1) => Float64Array.from({ length }, () => number(size));
  const pose = (shift = 1, turn = 1): Pose => ({ translation: vector(shift), rotation: expRotation(vector(turn)) });
  return { number, numbers, vector, pose };
}
