import { EVERYWHERE, type Compute } from '@rigcal/compute';
import {
  dot,
  leastBy,
  meanVector,
  normalize,
  range,
  scale,
  Scatter,
  scramble,
  vec3At,
  type Vec3,
} from '@rigcal/geometry';
import { indexVoxels } from './reference-map';

/** normal · p + height = 0, with the normal toward the sensor. */
export interface MainPlane {
  readonly normal: Vec3;
  readonly height: number;
}

interface Surfel {
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** A view as voxel centroids, and its largest planes, largest first. */
export interface Outline {
  readonly points: readonly Vec3[];
  readonly planes: readonly MainPlane[];
}

const PLANE_TRIALS = 60;
const LEAST_SURFELS = 8;
const ALIGNED = Math.cos(0.25);

export const heightAbove = ({ normal, height }: MainPlane, point: Vec3): number => dot(normal, point) + height;

const planeThrough = ({ point, normal }: Surfel): MainPlane => ({ normal, height: -dot(normal, point) });

function fitted(surfels: readonly Surfel[]): MainPlane {
  const scatter = new Scatter();
  for (const { point } of surfels) scatter.add(...point, 1);
  scatter.solve();
  const typical = normalize(meanVector(surfels.map(({ normal }) => normal)));
  const agreement = dot(vec3At(scatter.normal), typical);
  const normal = Math.abs(agreement) > ALIGNED ? scale(vec3At(scatter.normal), Math.sign(agreement)) : typical;
  return planeThrough({ point: vec3At(scatter.mean), normal });
}

function largestPlanes(all: readonly Surfel[], voxel: number, most: number): MainPlane[] {
  const planes: MainPlane[] = [];
  const liesOn = (plane: MainPlane, { point, normal }: Surfel) =>
    dot(normal, plane.normal) > ALIGNED && Math.abs(heightAbove(plane, point)) < voxel / 2;
  for (let left = all; planes.length < most && left.length >= LEAST_SURFELS;) {
    const surfels = left;
    const members = (plane: MainPlane) => surfels.filter((surfel) => liesOn(plane, surfel));
    const trials = range(PLANE_TRIALS).map((trial) =>
      members(planeThrough(surfels[Math.floor(scramble(trial) * surfels.length)])),
    );
    const seed = leastBy(trials, ({ length }) => -length);
    if (seed.length < LEAST_SURFELS) break;
    const plane = fitted([...seed, ...members(fitted(seed))]);
    planes.push(plane);
    const taken = new Set(seed);
    left = surfels.filter((surfel) => !taken.has(surfel) && !liesOn(plane, surfel));
  }
  return planes;
}

/** Only what lies within `reach` counts: farther out, a small error in a plane's tilt outgrows a voxel. */
export async function outline(
  compute: Compute,
  view: Float32Array,
  voxel: number,
  reach: number,
  mostPlanes: number,
): Promise<Outline> {
  using uploaded = compute.upload(view);
  using centroids = await compute.merge([uploaded], voxel, { ...EVERYWHERE, radius: reach });
  using map = indexVoxels(compute, centroids, voxel);
  const [{ planes }, packed] = await Promise.all([compute.lookUp(map, centroids, voxel), compute.download(centroids)]);
  const points = range(centroids.count).map((index) => vec3At(packed, 4 * index));
  const surfels = points.flatMap((point, index) => {
    const normal = vec3At(planes, 4 * index);
    const facing = Math.sign(-dot(normal, point));
    return facing === 0 ? [] : [{ point, normal: scale(normal, facing) }];
  });
  return { points, planes: largestPlanes(surfels, voxel, mostPlanes) };
}
