import { createHash } from 'node:crypto';
import type { Compute } from '../compute';
import { MIN_NEIGHBOURS } from '../constants';
import { DeviceCloud, POINT_BYTES, pointsOf } from './cloud';
import { Gpu } from './gpu';
import { Matcher } from './matching';
import { Paths } from './paths';
import { DevicePlaneResiduals } from './plane-residuals';
import { SOURCES } from './shaders';
import { DeviceSurfaceMap } from './surface-map';
import { merge } from './voxels';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The WGSL backend. It needs only WebGPU's default limits, and takes larger buffers where the adapter has them. */
export async function createGpuCompute(adapter: GPUAdapter): Promise<Compute> {
  const { info, limits } = adapter;
  const { maxBufferSize, maxStorageBufferBindingSize } = limits;
  const device = await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
  const gpu = await Gpu.open(device);
  const paths = new Paths(gpu);
  const matcher = new Matcher(gpu, paths);
  return {
    backend: 'gpu',
    adapter: `${info.device} (${info.description})`,
    kernelHashes: Object.fromEntries(Object.entries(SOURCES).map(([name, code]) => [name, sha256(code)])),
    counters: gpu.counters,
    upload: (points) => new DeviceCloud(gpu.upload(points), points.length / 4),
    download: async (cloud) => new Float32Array(await gpu.read(pointsOf(cloud), POINT_BYTES * cloud.count)),
    deskew: (returns, path) => paths.deskew(returns, path),
    merge: (clouds, voxel, within) => merge(gpu, clouds, voxel, within),
    index: (cloud, radius, least = MIN_NEIGHBOURS) => DeviceSurfaceMap.build(gpu, cloud, radius, least),
    lookUp: (map, queries, reach) => matcher.lookUp(map, queries, reach),
    matchSweep: (map, returns, path, gate) => matcher.matchSweep(map, returns, path, gate),
    matchMounts: (map, returns, path, trials, gate) => matcher.matchMounts({ map, returns, path, trials }, gate),
    planeResiduals: (observations) => new DevicePlaneResiduals(gpu, observations),
    [Symbol.dispose]: () => gpu[Symbol.dispose](),
  };
}
