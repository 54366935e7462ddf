import type { Cloud, Compute, PosePath, SurfaceMap } from '@rigcal/compute';
import { ZERO, type Vec3 } from '@rigcal/geometry';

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

  private static of(compute: Compute, voxel: number, cloud: Cloud): LocalMap {
    return new LocalMap(compute, voxel, compute.index(cloud, SEARCH_VOXELS * voxel));
  }

  async including(returns: Cloud, path: PosePath, centre: Vec3): Promise<LocalMap> {
    const { compute, voxel } = this;
    using placed = compute.deskew(returns, path);
    return LocalMap.of(
      compute,
      voxel,
      await compute.merge([this.surface.cloud, placed], voxel, { centre, radius: KEPT_VOXELS * voxel }),
    );
  }

  async coarsened(factor: number): Promise<LocalMap> {
    const voxel = factor * this.voxel;
    return LocalMap.of(
      this.compute,
      voxel,
      await this.compute.merge([this.surface.cloud], voxel, { centre: ZERO, radius: 1e9 }),
    );
  }

  [Symbol.dispose](): void {
    this.surface[Symbol.dispose]();
    this.surface.cloud[Symbol.dispose]();
  }
}
