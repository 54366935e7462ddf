import type { Compute } from '../compute';
import { MIN_NEIGHBOURS } from '../constants';
import { newCounters } from '../counters';
import { HostCloud, pointsOf } from './cloud';
import { lookUp, matchMount, matchSweep } from './matching';
import { deskew } from './path-cursor';
import { HostPlaneResiduals } from './plane-residuals';
import { HostSurfaceMap } from './surface-map';
import { VoxelFilter } from './voxels';

/** The float64 backend: the reference for the kernels, and what hosts with no GPU run. */
export function createCpuCompute(): Compute {
  const counters = newCounters();
  const voxels = new VoxelFilter();
  return {
    backend: 'cpu',
    adapter: 'float64 TypeScript',
    kernelHashes: {},
    counters,
    deviceSeconds: () => 0,
    upload: (points) => new HostCloud(points),
    download: async (cloud) => pointsOf(cloud),
    deskew: (returns, path) => new HostCloud(deskew(pointsOf(returns), path)),
    merge: async (clouds, voxel, within) => new HostCloud(voxels.merge(clouds.map(pointsOf), voxel, within)),
    index: (cloud, radius, least = MIN_NEIGHBOURS) => new HostSurfaceMap(cloud, radius, least, counters),
    async lookUp(map, queries, reach) {
      counters.queries += queries.count;
      return lookUp(map as HostSurfaceMap, pointsOf(queries), reach);
    },
    async matchSweep(map, returns, path, gate) {
      counters.queries += returns.count;
      return matchSweep(map as HostSurfaceMap, pointsOf(returns), path, gate);
    },
    async matchMounts(map, returns, path, trials, gate) {
      for (const { count } of trials) counters.queries += count;
      return trials.map((trial) => matchMount(map as HostSurfaceMap, pointsOf(returns), path, trial, gate));
    },
    planeResiduals: (observations) => new HostPlaneResiduals(observations, counters),
    [Symbol.dispose]: () => undefined,
  };
}
