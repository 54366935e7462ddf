import { IDENTITY } from '@rigcal/geometry';
import type { Cloud, Gate, MapMatches, MountTrial, SurfaceMap } from '../compute';
import { HostCloud } from '../cpu/cloud';
import { stillPath, type PosePath } from '../pose-path';
import { MOUNT_UNKNOWNS, packedLength, roomForSums, SWEEP_UNKNOWNS, unpackSums, type MatchSums } from '../sums';
import { pointsOf } from './cloud';
import type { Gpu } from './gpu';
import { TILE } from './layout';
import { lastSegmentOf, type Paths } from './paths';
import { cutIntoRuns, runCountOf, type Batch, type Runs } from './runs';
import type { Params } from './shader';
import type { Slab, SlabbedMap } from './slabs';

/** As `Tile` and `Results` in matching.wgsl. */
const TILE_BYTES = 4 * (TILE + packedLength(SWEEP_UNKNOWNS));
const HEADER_BYTES = 8;
const VALUES_PER_MATCH = 5;
/** So few tiles leave a GPU mostly idle, and take as long as one search. A team of threads then shares each. */
const FEW_TILES = 128;
const TEAM = 8;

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
    const runs = cutIntoRuns(scene.trials);
    const answers = await this.match(scene, runs, { reach }, VALUES_PER_MATCH * count, (batch) => ({
      reportMatches: batch.tiles,
    }));
    const matches = { nearest: new Int32Array(count).fill(-1), planes: new Float32Array(4 * count) };
    answers.forEach((values, slab) => {
      const words = new Int32Array(values.buffer, values.byteOffset);
      const { indices } = (map as SlabbedMap).slabs[slab];
      for (let query = 0, at = 0; query < count; query++, at += VALUES_PER_MATCH) {
        if (words[at] < 0) continue;
        matches.nearest[query] = indices ? indices[words[at]] : words[at];
        for (let k = 0; k < 4; k++) matches.planes[4 * query + k] = values[at + 1 + k];
      }
    });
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
    const answers = await this.match(scene, runs, { reach, cutoff, unknowns }, packed.length * runs.count, (batch) => ({
      [kernel]: batch.tiles,
      sumRuns: batch.endRun - batch.firstRun,
    }));
    let at = 0;
    const room = roomForSums(unknowns, scene.trials.length);
    return scene.trials.map((trial, index) => {
      packed.fill(0);
      for (let run = runCountOf(trial); run > 0; run--, at += packed.length) {
        for (const values of answers) for (let k = 0; k < packed.length; k++) packed[k] += values[at + k];
      }
      return unpackSums(packed, unknowns, trial.count, room, index);
    });
  }

  /** Finds each return's plane and runs `kernels` on the matches, again after a repair if one is needed. For each slab. */
  private async match(
    scene: Scene,
    { packed, count, batches }: Runs,
    settings: Params,
    valueCount: number,
    kernels: (batch: Batch) => Record<string, number>,
  ): Promise<Float32Array[]> {
    if (count === 0) return [];
    const { gpu } = this;
    for (const trial of scene.trials) gpu.counters.queries += trial.count;
    // The caller may dispose of the returns and the map while a repair is under way.
    using returns =
      scene.returns instanceof HostCloud ? gpu.upload(scene.returns.points) : pointsOf(scene.returns).share();
    using path = this.paths.lease(scene.path);
    using runs = gpu.upload(packed);
    using tiles = gpu.take(TILE_BYTES * Math.max(...batches.map((batch) => batch.tiles)));
    const bytes = HEADER_BYTES + 4 * valueCount;
    const answerOf = async (slab: Slab) => {
      using map = slab.map.share();
      // Spreading several objects takes many times as long.
      const params = Object.assign({ lastSegment: lastSegmentOf(scene.path) }, map.params, slab.span, settings);
      for (;;) {
        using results = gpu.take(bytes, HEADER_BYTES);
        const buffers = Object.assign({ path, returns, runs, tiles, results }, map.buffers);
        for (const batch of batches) {
          const team = batch.tiles <= FEW_TILES ? TEAM : 1;
          const dispatches = Object.assign({ findNearest: team * batch.tiles }, kernels(batch));
          gpu.run('matching', buffers, Object.assign(params, batch, { team }), dispatches);
        }
        const data = await gpu.read(results, bytes);
        const [planesFitted, undecided] = new Uint32Array(data, 0, 2);
        gpu.counters.normals_computed += planesFitted;
        if (undecided === 0) return new Float32Array(data, HEADER_BYTES);
        await map.repair(undecided);
      }
    };
    return await Promise.all((scene.map as SlabbedMap).slabs.map(answerOf));
  }
}
