import { IDENTITY } from '@rigcal/geometry';
import type { Cloud, Gate, MapMatches, MountTrial, SurfaceMap } from '../compute';
import { stillPath, type PosePath } from '../pose-path';
import { MOUNT_UNKNOWNS, packedLength, roomForSums, SWEEP_UNKNOWNS, unpackSums, type MatchSums } from '../sums';
import { pointsOf } from './cloud';
import type { Gpu } from './gpu';
import { TILE } from './layout';
import { lastSegmentOf, type Paths } from './paths';
import { cutIntoRuns, runCountOf, type Batch, type Runs } from './runs';
import type { Params } from './shader';
import type { DeviceSurfaceMap } from './surface-map';

/** As `Tile` and `Results` in matching.wgsl. */
const TILE_BYTES = 4 * (TILE + packedLength(SWEEP_UNKNOWNS));
const HEADER_BYTES = 8;
const VALUES_PER_MATCH = 5;

interface Scene {
  readonly map: SurfaceMap;
  readonly returns: Cloud;
  readonly path: PosePath;
  readonly trials: readonly MountTrial[];
}

const whole = ({ count }: Cloud): MountTrial[] => [{ first: 0, count, mount: IDENTITY, timeOffset: 0, timeDrift: 0 }];

export class Matcher {
  constructor(
    private readonly gpu: Gpu,
    private readonly paths: Paths,
  ) {}

  async lookUp(map: SurfaceMap, queries: Cloud, reach: number): Promise<MapMatches> {
    const { count } = queries;
    const scene = { map, returns: queries, path: stillPath(IDENTITY), trials: whole(queries) };
    const values = await this.match(scene, cutIntoRuns(scene.trials), { reach }, VALUES_PER_MATCH * count, (batch) => ({
      reportMatches: batch.tiles,
    }));
    const words = new Int32Array(values.buffer, values.byteOffset);
    const matches = { nearest: new Int32Array(count), planes: new Float32Array(4 * count) };
    for (let query = 0; query < count; query++) {
      matches.nearest[query] = words[VALUES_PER_MATCH * query];
      for (let k = 0; k < 4; k++) matches.planes[4 * query + k] = values[VALUES_PER_MATCH * query + 1 + k];
    }
    return matches;
  }

  async matchSweep(map: SurfaceMap, returns: Cloud, path: PosePath, gate: Gate): Promise<MatchSums> {
    const [sums] = await this.sum(
      { map, returns, path, trials: whole(returns) },
      gate,
      'sumSweepTiles',
      SWEEP_UNKNOWNS,
    );
    return sums;
  }

  matchMounts(scene: Scene, gate: Gate): Promise<MatchSums[]> {
    return this.sum(scene, gate, 'sumMountTiles', MOUNT_UNKNOWNS);
  }

  private async sum(scene: Scene, { reach, cutoff }: Gate, kernel: string, unknowns: number): Promise<MatchSums[]> {
    const runs = cutIntoRuns(scene.trials);
    const packed = new Float64Array(packedLength(unknowns));
    const values = await this.match(scene, runs, { reach, cutoff, unknowns }, packed.length * runs.count, (batch) => ({
      [kernel]: batch.tiles,
      sumRuns: batch.endRun - batch.firstRun,
    }));
    let at = 0;
    const room = roomForSums(unknowns, scene.trials.length);
    return scene.trials.map((trial, index) => {
      packed.fill(0);
      for (let run = runCountOf(trial); run > 0; run--) {
        for (let k = 0; k < packed.length; k++) packed[k] += values[at++];
      }
      return unpackSums(packed, unknowns, trial.count, room, index);
    });
  }

  /** Finds each return's plane and runs `kernels` on the matches, again after a repair if one is needed. */
  private async match(
    scene: Scene,
    { packed, count, batches }: Runs,
    settings: Params,
    valueCount: number,
    kernels: (batch: Batch) => Record<string, number>,
  ): Promise<Float32Array> {
    if (count === 0) return new Float32Array(0);
    const { gpu } = this;
    for (const trial of scene.trials) gpu.counters.queries += trial.count;
    // The caller may dispose of these while a repair is under way.
    using map = (scene.map as DeviceSurfaceMap).share();
    using returns = pointsOf(scene.returns).share();
    using path = this.paths.lease(scene.path);
    using runs = gpu.upload(packed);
    using tiles = gpu.take(TILE_BYTES * Math.max(...batches.map((batch) => batch.tiles)));
    const params = { ...map.params, ...settings, lastSegment: lastSegmentOf(scene.path) };
    const bytes = HEADER_BYTES + 4 * valueCount;
    for (;;) {
      using results = gpu.take(bytes, HEADER_BYTES);
      const buffers = { ...map.buffers, path, returns, runs, tiles, results };
      for (const batch of batches) {
        gpu.run('matching', buffers, { ...params, ...batch }, { findNearest: batch.tiles, ...kernels(batch) });
      }
      const data = await gpu.read(results, bytes);
      const [planesFitted, undecided] = new Uint32Array(data, 0, 2);
      gpu.counters.normals_computed += planesFitted;
      if (undecided === 0) return new Float32Array(data, HEADER_BYTES);
      await map.repair(undecided);
    }
  }
}
