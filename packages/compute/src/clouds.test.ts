import { describe, expect, it } from '@jest/globals';
import { transform } from '@rigcal/geometry';
import { assertClose } from '@rigcal/geometry/testing';
import { EVERYWHERE, MAX_VOXEL_WEIGHT } from './constants';
import { BACKENDS, cpu, gpu } from './testing/backends';
import { merged, poseOnPath, thinned } from './testing/brute-force';
import { cloudOf, observe, pointAt, room, windingPath } from './testing/scenes';

describe.each(BACKENDS)('clouds on the $name backend', ({ compute }) => {
  const merge = async (clouds, voxel, within) =>
    compute.download(await compute.merge(clouds.map(compute.upload), voxel, within));

  it('come back as they went up, also from the middle of a larger array', async () => {
    const points = room(100, 1).subarray(40, 200);
    expect([...(await compute.download(compute.upload(points)))]).toEqual([...points]);
  });

  it.each([1, 255, 256, 257, 3000])('merge in order of first appearance, from %i points', async (count) => {
    const points = room(count, 2);
    assertClose(await merge([points], 0.3, EVERYWHERE), merged([points], 0.3, EVERYWHERE), 2e-6);
  });

  it('put a point on the face of a voxel in the same voxel as f32 does', async () => {
    const points = cloudOf(400, (index) => [0.05 * (index - 200), 0, -0.1, 1]);
    assertClose(await merge([points], 0.1, EVERYWHERE), merged([points], 0.1, EVERYWHERE), 2e-6);
  });

  it('merge into weighted centroids within a ball, in order of first appearance', async () => {
    const clouds = [room(1500, 3), new Float32Array(0), room(700, 4)];
    const ball = { centre: [1, 0, -0.5], radius: 2.5 };
    assertClose(await merge(clouds, 0.4, ball), merged(clouds, 0.4, ball), 2e-6);
  });

  it('leave a lone point exactly where it is, however often it is merged', async () => {
    const points = thinned(room(500, 5, [900, -300, 20]), 0.25);
    assertClose(await merge([points], 0.25, EVERYWHERE), points, 0);
  });

  it('cap the weight of a crowded voxel without losing its centroid', async () => {
    const heavy = cloudOf(2000, (index) => [index ? 0.99 : 0.01, index ? 0.01 : 0.99, index / 2000, MAX_VOXEL_WEIGHT]);
    assertClose(await merge([heavy], 1, EVERYWHERE), merged([heavy], 1, EVERYWHERE), 2e-6);
  });

  it.each([0, 600])('are deskewed along a path from %i s, and beyond its ends', async (from) => {
    const path = windingPath(from);
    const returns = observe(room(500, 6), from - 0.2, 2.4, (time) => poseOnPath(path, time));
    const expected = cloudOf(500, (i) => [...transform(poseOnPath(path, returns[4 * i + 3]), pointAt(returns, i)), 1]);
    assertClose(await compute.download(compute.deskew(compute.upload(returns), path)), expected, 4e-6);
  });

  it('may be empty', async () => {
    const empty = new Float32Array(0);
    expect(await merge([], 1, EVERYWHERE)).toHaveLength(0);
    expect(await merge([room(50, 7)], 1, { centre: [99, 0, 0], radius: 1 })).toHaveLength(0);
    expect(await compute.download(compute.deskew(compute.upload(empty), windingPath()))).toHaveLength(0);
  });
});

it('filters a large cloud on the GPU as in float64, with the same bits every time', async () => {
  const points = room(140_000, 8);
  const filter = async (compute) => compute.download(await compute.merge([compute.upload(points)], 0.07, EVERYWHERE));
  const [expected, once, again] = [await filter(cpu), await filter(gpu), await filter(gpu)];
  assertClose(once, expected, 5e-7);
  assertClose(again, once, 0);
});
