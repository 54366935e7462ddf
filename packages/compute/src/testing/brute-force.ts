// What the backends compute, written from the definitions with no regard for speed.
import { addScaled, dot, normalizeQuat, scale, subtract, vec3At, ZERO, type Pose, type Vec3 } from '@rigcal/geometry';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import type { Ball, Gate } from '../compute';
import {
  MAX_THICKNESS,
  MAX_VOXEL_WEIGHT,
  MIN_BREADTH,
  MIN_NEIGHBOURS,
  NEIGHBOURS,
  ROUGHNESS_PENALTY,
} from '../constants';
import { POSE_STRIDE, type PosePath } from '../pose-path';
import { pointAt } from './scenes';

const { floor, fround, max, min } = Math;

const rowsOf = (points: Float32Array) =>
  Array.from({ length: points.length / 4 }, (_, index) => [...points.subarray(4 * index, 4 * index + 4)]);

function voxelsOf(rows: number[][], voxel: number) {
  const voxels = new Map<string, number[][]>();
  for (const row of rows) {
    const key = [0, 1, 2].map((k) => floor(fround(row[k] * fround(1 / voxel)))).join();
    voxels.set(key, [...(voxels.get(key) ?? []), row]);
  }
  return [...voxels.values()];
}

function centroidOf(rows: number[][]) {
  const weight = rows.reduce((sum, row) => sum + row[3], 0);
  return { weight, centroid: rows.reduce((sum: Vec3, row) => addScaled(sum, vec3At(row), row[3] / weight), ZERO) };
}

export const thinned = (points: Float32Array, voxel: number) =>
  Float32Array.from(voxelsOf(rowsOf(points), voxel).flatMap(([first]) => first));

export function merged(clouds: Float32Array[], voxel: number, { centre, radius }: Ball) {
  const inside = clouds.flatMap(rowsOf).filter((row) => Math.hypot(...subtract(vec3At(row), centre)) <= radius);
  return voxelsOf(inside, voxel)
    .map(centroidOf)
    .flatMap(({ centroid, weight }) => [...centroid, min(weight, MAX_VOXEL_WEIGHT)]);
}

export function poseOnPath({ start, step, poses }: PosePath, time: number): Pose {
  const segment = max(0, min(poses.length / POSE_STRIDE - 2, floor((time - start) / step)));
  const u = (time - start) / step - segment;
  const at = (k: number) => (1 - u) * poses[POSE_STRIDE * segment + k] + u * poses[POSE_STRIDE * (segment + 1) + k];
  return { translation: [at(0), at(1), at(2)], rotation: normalizeQuat([at(4), at(5), at(6), at(7)]) };
}

export function nearestFirst(map: Float32Array, [x, y, z]: Vec3, reach: number) {
  const near = [];
  for (let at = 0; at < map.length; at += 4) {
    const squared = (map[at] - x) ** 2 + (map[at + 1] - y) ** 2 + (map[at + 2] - z) ** 2;
    if (squared < reach * reach) near.push({ index: at / 4, squared });
  }
  return near.sort((a, b) => a.squared - b.squared).map(({ index }) => index);
}

export function planeAt(map: Float32Array, index: number, radius: number) {
  const neighbours = nearestFirst(map, pointAt(map, index), radius).slice(0, NEIGHBOURS);
  if (neighbours.length < MIN_NEIGHBOURS) return undefined;
  const rows = neighbours.map((n) => [...map.subarray(4 * n, 4 * n + 4)]);
  const { centroid, weight } = centroidOf(rows);
  const offsets = new Matrix(rows.map((row) => scale(subtract(vec3At(row), centroid), (row[3] / weight) ** 0.5)));
  const eigen = new EigenvalueDecomposition(offsets.transpose().mmul(offsets), { assumeSymmetric: true });
  const [least, middle, most] = eigen.realEigenvalues;
  if (least > MAX_THICKNESS * middle || middle <= MIN_BREADTH * most) return undefined;
  const normal = vec3At(eigen.eigenvectorMatrix.getColumn(0));
  return { normal, roughness: least, distanceOf: (point: Vec3) => dot(normal, subtract(point, centroid)) };
}

/** The matches of some placed points, and their distances from the same planes when they are placed anew. */
export function matchesOf(map: Float32Array, radius: number, placed: Vec3[], { reach, cutoff }: Gate) {
  const matches = placed.flatMap((point, query) => {
    const [nearest] = nearestFirst(map, point, reach);
    const plane = nearest === undefined ? undefined : planeAt(map, nearest, radius);
    if (!plane) return [];
    const distance = plane.distanceOf(point);
    const closeness = max(0, 1 - (distance / cutoff) ** 2);
    const weight = (closeness / (1 + (ROUGHNESS_PENALTY * plane.roughness) / cutoff ** 2)) ** 2;
    return [{ query, plane, distance, closeness, weight }];
  });
  const distancesAt = (moved: Vec3[]) => matches.map(({ query, plane }) => plane.distanceOf(moved[query]));
  return { matches, distancesAt };
}
