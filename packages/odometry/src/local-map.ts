import {
  EVERYWHERE,
  NEIGHBOURS,
  type Cloud,
  type Compute,
  type MapMatches,
  type PosePath,
  type SurfaceMap,
} from '@rigcal/compute';
import type { Vec3 } from '@rigcal/geometry';

/** A plane is fitted to neighbours within this many voxels, which is also how far a match may be. */
const SEARCH_VOXELS = 3;
/** The map is forgotten beyond this many voxels from the sensor. */
const KEPT_VOXELS = 200;

/** The surroundings as voxel centroids. They stay on the backend. */
export class LocalMap implements Disposable {
  private constructor(
    private readonly compute: Compute,
    readonly voxel: number,
    readonly surface: SurfaceMap,
  ) {}

  static empty(compute: Compute, voxel: number): LocalMap {
    return LocalMap.of(compute, voxel, compute.upload(new Float32Array(0)));
  }

  /**
   * A plane needs its full set of neighbours. With fewer, one scan line that bends round a corner passes for a plane,
   * which then travels with the sensor and holds it still.
   */
  private static of(compute: Compute, voxel: number, cloud: Cloud): LocalMap {
    const surface = compute.index(cloud, SEARCH_VOXELS * voxel, NEIGHBOURS);
    surface.fitAhead?.();
    return new LocalMap(compute, voxel, surface);
  }

  async including(points: Float32Array, path: PosePath, centre: Vec3, voxel: number): Promise<LocalMap> {
    const { compute } = this;
    using returns = compute.upload(points);
    using placed = compute.deskew(returns, path);
    return LocalMap.of(
      compute,
      voxel,
      await compute.merge([this.surface.cloud, placed], voxel, { centre, radius: KEPT_VOXELS * voxel }),
    );
  }

  async lookUp(points: Float32Array, path: PosePath): Promise<MapMatches> {
    using returns = this.compute.upload(points);
    using placed = this.compute.deskew(returns, path);
    return await this.compute.lookUp(this.surface, placed, this.surface.radius / 2);
  }

  async coarsened(factor: number): Promise<LocalMap> {
    const voxel = factor * this.voxel;
    return LocalMap.of(this.compute, voxel, await this.compute.merge([this.surface.cloud], voxel, EVERYWHERE));
  }

  [Symbol.dispose](): void {
    this.surface[Symbol.dispose]();
    this.surface.cloud[Symbol.dispose]();
  }
}
