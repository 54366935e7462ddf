import { samplePath, type Compute, type Plane, type PlaneResiduals } from '@rigcal/compute';
import { groupByKey, pickReturns, type Returns } from '@rigcal/estimation';
import { segmentCount, splineEnd, splinePose, type Spline } from '@rigcal/geometry';
import { findPlanes, surfaceNoise } from './find-planes';

const PATH_STEP = 0.01;

/** The returns that lie on planes under one trajectory, ready to be fitted. */
export interface Surfaces extends Disposable {
  readonly planes: readonly Plane[];
  readonly residuals: PlaneResiduals;
  readonly count: number;
  /** The typical distance of a return from its plane when they were found. */
  readonly noise: number;
  /** In the order of the residuals. */
  readonly returns: Returns;
  readonly planeOf: Uint32Array;
}

export async function findSurfaces(compute: Compute, spline: Spline, all: Returns, range: number): Promise<Surfaces> {
  using uploaded = compute.upload(all.points);
  using placed = compute.deskew(
    uploaded,
    samplePath(spline.start, splineEnd(spline), PATH_STEP, (time) => splinePose(spline, time)),
  );
  const world = await compute.download(placed);
  const noise = surfaceNoise(world, range);
  const found = findPlanes(world, range, noise);

  const position = (time: number) => (time - spline.start) / spline.spacing;
  const segments = found.planeOf.map((plane, index) => {
    const segment = Math.floor(position(all.points[4 * index + 3]));
    return plane >= 0 && segment < segmentCount(spline) ? segment : -1;
  });
  const { order, starts } = groupByKey(segments, segmentCount(spline));
  const returns = pickReturns(all, order);
  const points = returns.points.slice();
  for (let at = 3; at < points.length; at += 4) points[at] = position(points[at]) % 1;
  const planeOf = order.map((index) => found.planeOf[index]);
  const residuals = compute.planeResiduals({ points, planeOf, planeCount: found.planes.length, segmentStarts: starts });
  return {
    planes: found.planes,
    residuals,
    count: order.length,
    noise,
    returns,
    planeOf,
    [Symbol.dispose]: () => residuals[Symbol.dispose](),
  };
}
