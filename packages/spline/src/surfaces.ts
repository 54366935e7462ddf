import { samplePath, type Compute, type Plane, type PlaneResiduals } from '@rigcal/compute';
import {
  groupByKey,
  inReferenceFrame,
  pickReturns,
  placeReturns,
  rangeQuantile,
  SAME_AS_REFERENCE,
  type Calibration,
  type Returns,
} from '@rigcal/estimation';
import { segmentCount, splineEnd, splinePose, sum, type Spline } from '@rigcal/geometry';
import { findPlanes } from './find-planes';
import { surfaceNoise } from './surface-noise';
import type { Model } from './model';

const PATH_STEP = 0.02;

/** One LiDAR's returns that lie on planes. */
export interface Sighting {
  /** In the reference's frame and time, and in the order of the residuals. */
  readonly returns: Returns;
  /** The calibration that put them there. */
  readonly placedBy: Calibration;
  readonly planeOf: Uint32Array;
  readonly residuals: PlaneResiduals;
  /** The typical distance of its returns from their planes. */
  readonly noise: number;
}

export interface Surfaces extends Disposable {
  readonly planes: readonly Plane[];
  /** The reference's first. */
  readonly sightings: readonly Sighting[];
}

function observe(compute: Compute, spline: Spline, all: Returns, planes: Int32Array, planeCount: number) {
  const position = (time: number) => (time - spline.start) / spline.spacing;
  const segments = new Int32Array(planes.length);
  for (let index = 0; index < planes.length; index++) {
    const segment = Math.floor(position(all.points[4 * index + 3]));
    segments[index] = planes[index] >= 0 && segment < segmentCount(spline) ? segment : -1;
  }
  const { order, starts } = groupByKey(segments, segmentCount(spline));
  const returns = pickReturns(all, order);
  const points = returns.points.slice();
  const planeOf = new Uint32Array(order.length);
  for (let index = 0; index < order.length; index++) {
    points[4 * index + 3] = position(points[4 * index + 3]) - segments[order[index]];
    planeOf[index] = planes[order[index]];
  }
  return {
    returns,
    planeOf,
    residuals: compute.planeResiduals({ points, planeOf, planeCount, segmentStarts: starts }),
  };
}

/** Places every LiDAR's returns (the reference's first) by the model, and assigns them to the planes they form together. */
export async function findSurfaces(
  compute: Compute,
  { spline, lidars }: Model,
  clouds: readonly Returns[],
): Promise<Surfaces> {
  const range = rangeQuantile(clouds[0], 0.8);
  const path = samplePath(spline.start, splineEnd(spline), PATH_STEP, (time) => splinePose(spline, time));
  const calibrations = [SAME_AS_REFERENCE, ...lidars];
  const carried = clouds.map((returns, index) =>
    index === 0 ? returns : inReferenceFrame(returns, calibrations[index]),
  );
  const placed = await Promise.all(carried.map((returns) => placeReturns(compute, returns, path)));
  const noises = placed.map((points) => surfaceNoise(points, range));

  const firstOf = (cloud: number) => sum(clouds.slice(0, cloud).map(({ beams }) => beams.length));
  const together = new Float32Array(4 * firstOf(clouds.length));
  placed.forEach((points, cloud) => {
    const first = 4 * firstOf(cloud);
    together.set(points, first);
    for (let at = 3; at < points.length; at += 4) together[first + at] = noises[cloud];
  });
  const { planes, planeOf } = findPlanes(together, range);
  const sightings = carried.map((returns, cloud) => ({
    ...observe(compute, spline, returns, planeOf.subarray(firstOf(cloud), firstOf(cloud + 1)), planes.length),
    placedBy: calibrations[cloud],
    noise: noises[cloud],
  }));
  return {
    planes,
    sightings,
    [Symbol.dispose]: () => sightings.forEach(({ residuals }) => residuals[Symbol.dispose]()),
  };
}
