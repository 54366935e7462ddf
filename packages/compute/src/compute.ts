import type { Pose, Vec3 } from '@rigcal/geometry';
import type { Counters } from './counters';
import type { PosePath } from './pose-path';
import type { PlaneObservations, PlaneResiduals } from './plane-residuals';
import type { MatchSums } from './sums';

/**
 * Points that live on the backend: x, y, z and a fourth number. For a sensor's returns that is their time in
 * seconds; for the points of a map, how many returns each stands for.
 */
export interface Cloud extends Disposable {
  readonly count: number;
}

/** A map ready to be searched. It borrows its cloud, and keeps each plane it has fitted until it is disposed. */
export interface SurfaceMap extends Disposable {
  readonly cloud: Cloud;
  /** How far a point's neighbours, and any match, may lie. */
  readonly radius: number;
  /** For a map that many small matches will wait on: a backend may then fit its planes before any reaches them. */
  fitAhead?(): void;
}

export interface Ball {
  readonly centre: Vec3;
  readonly radius: number;
}

export interface Gate {
  /** The farthest a point may be from its nearest map point. At most the map's radius. */
  readonly reach: number;
  /** The distance from the plane at which a match stops counting: the width of Tukey's biweight. */
  readonly cutoff: number;
}

/** A run of returns, each placed at path(t + timeOffset + timeDrift · t) · mount · p. */
export interface MountTrial {
  readonly first: number;
  readonly count: number;
  readonly mount: Pose;
  readonly timeOffset: number;
  readonly timeDrift: number;
}

export interface MapMatches {
  /** For each query, the index of the nearest map point (the lowest of equals), or -1 if none is within reach. */
  readonly nearest: Int32Array;
  /** For each query, a unit normal of either sign and the signed distance along it; zeros where there is no plane. */
  readonly planes: Float32Array;
}

/** The per-point inner loops. Calls may overlap, and the same calls on the same device give the same bits. */
export interface Compute extends Disposable {
  readonly backend: 'gpu' | 'cpu';
  readonly adapter: string;
  readonly kernelHashes: Readonly<Record<string, string>>;
  readonly counters: Counters;
  /** Spent in kernels so far. Only a GPU that is being profiled counts them. */
  deviceSeconds(): number;

  /** The backend may go on reading `points`, so they must not change. */
  upload(points: Float32Array): Cloud;
  download(cloud: Cloud): Promise<Float32Array>;

  /** Each return moved by the path's pose at its own time, with a weight of one. */
  deskew(returns: Cloud, path: PosePath): Cloud;
  /**
   * The weighted centroid of each voxel, over the map points within the ball, in order of first appearance.
   * Weights are whole numbers; they add up to at most MAX_VOXEL_WEIGHT.
   */
  merge(clouds: readonly Cloud[], voxel: number, within: Ball): Promise<Cloud>;
  /** A map point has a plane only if so many neighbours lie within the radius: by default, MIN_NEIGHBOURS. */
  index(cloud: Cloud, radius: number, leastNeighbours?: number): SurfaceMap;

  /** What the map offers each query point, taken as it is. */
  lookUp(map: SurfaceMap, queries: Cloud, reach: number): Promise<MapMatches>;
  /** Point-to-plane sums of one sweep along a path of two poses. Twelve unknowns: a nudge of each pose. */
  matchSweep(map: SurfaceMap, returns: Cloud, path: PosePath, gate: Gate): Promise<MatchSums>;
  /** Point-to-plane sums of each trial. Eight unknowns: a nudge of the mount, the time offset and its drift. */
  matchMounts(
    map: SurfaceMap,
    returns: Cloud,
    path: PosePath,
    trials: readonly MountTrial[],
    gate: Gate,
  ): Promise<MatchSums[]>;

  planeResiduals(observations: PlaneObservations): PlaneResiduals;
}
