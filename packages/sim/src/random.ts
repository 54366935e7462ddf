import { createHash } from 'node:crypto';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { floor, log, sqrt, vec3, type Quat, type Vec3 } from './math';

/** A stream of random numbers named by its key, so that no draw depends on what else was simulated before it. */
export class Random {
  private readonly generator: RandomGenerator;
  private spareNormal = 0;

  constructor(...key: readonly (string | number)[]) {
    const digest = createHash('sha256').update(key.join('/')).digest();
    this.generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => digest.readInt32LE(offset)));
  }

  uniform(low = 0, high = 1): number {
    return low + (high - low) * (this.generator.next() / 2 ** 32 + 0.5);
  }

  chance(probability: number): boolean {
    return probability > 0 && this.uniform() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[floor(this.uniform(0, items.length))];
  }

  /** Marsaglia's polar method, which yields two at a time. */
  normal(): number {
    const spare = this.spareNormal;
    this.spareNormal = 0;
    if (spare !== 0) return spare;
    for (;;) {
      const u = this.uniform(-1, 1);
      const v = this.uniform(-1, 1);
      const square = u * u + v * v;
      if (square >= 1 || square === 0) continue;
      const scale = sqrt((-2 * log(square)) / square);
      this.spareNormal = v * scale;
      return u * scale;
    }
  }

  normal3(std: number): Vec3 {
    return vec3(() => std * this.normal());
  }

  /** Uniform over all rotations. */
  rotation(): Quat {
    const [x, y, z, w] = [...this.normal3(1), this.normal()];
    const size = sqrt(x * x + y * y + z * z + w * w);
    return [x / size, y / size, z / size, w / size];
  }
}
