import { add, invert, transform, vec3At, ZERO, type Pose, type Vec3 } from '@rigcal/geometry';
import { seeded } from '@rigcal/geometry/testing';
import { samplePath } from '../pose-path';

export const RADIUS = 0.6;
export const GATE = { reach: 0.4, cutoff: 0.08 };

export const cloudOf = (count: number, pointAt: (index: number) => readonly number[]) =>
  Float32Array.from(Array.from({ length: count }, (_, index) => pointAt(index)).flat());

export const pointAt = (points: Float32Array, index: number) => vec3At(points, 4 * index);

/** Weighted points on the six faces of a 4 m box, a little rough, with one in seven strewn inside it. */
export function room(count: number, seed: number, centre: Vec3 = ZERO) {
  const random = seeded(seed);
  return cloudOf(count, (index) => {
    const point: [number, number, number] = [...random.vector(2)];
    if (index % 7 < 6) point[(index % 7) >> 1] = ((index % 7) % 2 ? 2 : -2) + random.number(0.02);
    return [...add(point, centre), 1 + (index % 5)];
  });
}

/** What a moving sensor sees of some points, at times spread evenly over `duration`. */
export const observe = (points: Float32Array, from: number, duration: number, poseAt: (time: number) => Pose) =>
  cloudOf(points.length / 4, (index) => {
    const time = Math.fround(from + (duration * index) / (points.length / 4));
    return [...transform(invert(poseAt(time)), pointAt(points, index)), time];
  });

/** Two seconds of brisk motion. */
export function windingPath(from = 0, centre: Vec3 = ZERO) {
  return samplePath(from, from + 2, 0.25, (time) => ({
    translation: add(centre, [Math.sin(time), 0.5 * Math.cos(2 * time), 0.2 * (time - from)]),
    rotation: [0.6 * Math.sin(time), 0.8 * Math.sin(time) * Math.cos(time), 0.8 * Math.sin(time) ** 2, Math.cos(time)],
  }));
}

/** Separate clusters of six points, each as thick as a plane may be to within f32's rounding. */
export function borderlineClusters(count: number, thickness: number) {
  const random = seeded(9);
  const arms = [0.25, 0.125, 0.125 * Math.sqrt(thickness)];
  const poses = Array.from({ length: count }, (_, index) => ({
    ...random.pose(),
    translation: [index % 3, Math.floor(index / 3) % 3, Math.floor(index / 9)].map((k) => 1.5 * (k - 1)),
  }));
  return cloudOf(6 * count, (index) => {
    const offset = [0, 0, 0];
    offset[index % 3] = (index % 2 ? 1 : -1) * arms[index % 3];
    return [...transform(poses[Math.floor(index / 6)], offset), 1];
  });
}
