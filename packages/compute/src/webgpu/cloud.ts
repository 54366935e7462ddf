import type { Cloud } from '../compute';
import type { Gpu } from './gpu';
import type { Lease } from './pool';

export const POINT_BYTES = 16;

export class DeviceCloud implements Cloud {
  constructor(
    readonly points: Lease,
    readonly count: number,
  ) {}

  [Symbol.dispose](): void {
    this.points[Symbol.dispose]();
  }
}

export const pointsOf = (cloud: Cloud): Lease => (cloud as DeviceCloud).points;

export const uploaded = (gpu: Gpu, points: Float32Array): Cloud =>
  new DeviceCloud(gpu.upload(points), points.length / 4);
