import type { Cloud } from '../compute';

export class HostCloud implements Cloud {
  readonly count: number;

  constructor(readonly points: Float32Array) {
    this.count = points.length / 4;
  }

  [Symbol.dispose](): void {
    // The garbage collector frees host memory.
  }
}

export const pointsOf = (cloud: Cloud): Float32Array => (cloud as HostCloud).points;
