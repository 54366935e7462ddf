import { createHash } from 'node:crypto';
import { sum } from '@rigcal/geometry';
import type { Cloud, Compute } from '../compute';
import { MIN_NEIGHBOURS } from '../constants';
import { createCpuCompute } from '../cpu';
import { HostCloud } from '../cpu/cloud';
import { POINT_BYTES, pointsOf, uploaded } from './cloud';
import { isProfiled } from '../profile';
import { Gpu } from './gpu';
import { Matcher } from './matching';
import { Paths } from './paths';
import { DevicePlaneResiduals } from './plane-residuals';
import { SOURCES } from './shaders';
import { SlabbedMap } from './slabs';
import { capacityOf } from './surface-map';
import { merge } from './voxels';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The WGSL backend needs only WebGPU's default limits, and takes larger buffers where the adapter has them. */
export async function createGpuCompute(adapter: GPUAdapter): Promise<Compute> {
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: isProfiled() && adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
  return computeOn(await Gpu.open(device), adapter.info);
}

/** A cloud too large for one map stays on the host, which also deskews and merges it. The device searches it in slabs. */
export function computeOn(gpu: Gpu, info: GPUAdapterInfo): Compute {
  const paths = new Paths(gpu);
  const matcher = new Matcher(gpu, paths);
  const host = createCpuCompute();
  const capacity = capacityOf(gpu);
  const upload = (points: Float32Array) => (points.length / 4 > capacity ? host.upload(points) : uploaded(gpu, points));
  const download = async (cloud: Cloud) =>
    cloud instanceof HostCloud
      ? cloud.points
      : new Float32Array(await gpu.read(pointsOf(cloud), POINT_BYTES * cloud.count));
  return {
    backend: 'gpu',
    adapter: `${info.device} (${info.description})`,
    kernelHashes: Object.fromEntries(Object.entries(SOURCES).map(([name, code]) => [name, sha256(code)])),
    counters: gpu.counters,
    deviceSeconds: () => gpu.timer?.seconds ?? 0,
    upload,
    download,
    deskew: (returns, path) => (returns instanceof HostCloud ? host : paths).deskew(returns, path),
    async merge(clouds, voxel, within) {
      if (sum(clouds.map(({ count }) => count)) <= capacity) return merge(gpu, clouds, voxel, within);
      const held = await Promise.all(clouds.map(async (cloud) => host.upload(await download(cloud))));
      return upload(await download(await host.merge(held, voxel, within)));
    },
    index: (cloud, radius, least = MIN_NEIGHBOURS) => new SlabbedMap(gpu, cloud, radius, least),
    lookUp: (map, queries, reach) => matcher.lookUp(map, queries, reach),
    matchSweep: (map, returns, path, gate) => matcher.matchSweep(map, returns, path, gate),
    matchMounts: (map, returns, path, trials, gate) => matcher.matchMounts({ map, returns, path, trials }, gate),
    planeResiduals: (observations) => new DevicePlaneResiduals(gpu, observations),
    [Symbol.dispose]: () => gpu[Symbol.dispose](),
  };
}
