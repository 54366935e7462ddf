import { afterAll, describe, expect, it } from '@jest/globals';
import { IDENTITY } from '@rigcal/geometry';
import { assertClose, assertRelativelyClose, seeded } from '@rigcal/geometry/testing';
import { EVERYWHERE } from '../constants';
import { posePath } from '../pose-path';
import { cpu, gpu } from '../testing/backends';
import { GATE, room } from '../testing/scenes';
import { computeOn } from '.';
import { requireAdapter } from './adapter';
import { Gpu } from './gpu';

const RADIUS = 0.2;
const adapter = await requireAdapter();
const device = await Gpu.open(await adapter.requestDevice());
// No device offers less than the default of 128 MiB, so the pool is told that it does.
device.storage.largest = 2 ** 18;
const small = computeOn(device, adapter.info);
afterAll(() => small[Symbol.dispose]());

const [points, queries] = [room(20_000, 1), room(1500, 2)];
const path = posePath(0, 5, [seeded(1).pose(0.02, 0.01), seeded(2).pose(0.02, 0.01)]);
const open = (compute) => [compute.index(compute.upload(points), RADIUS), compute.upload(queries)];
const gate = { ...GATE, reach: RADIUS };

describe('a map larger than one storage binding', () => {
  it('gives each query the match that it has in one piece', async () => {
    expect(points.byteLength).toBeGreaterThan(device.storage.largest);
    const [actual, expected] = [await small.lookUp(...open(small), RADIUS), await gpu.lookUp(...open(gpu), RADIUS)];
    expect(expected.planes.filter(Boolean).length).toBeGreaterThan(queries.length / 4);
    assertClose(actual.nearest, expected.nearest, 0);
    assertClose(actual.planes, expected.planes, 0);
  });

  it('gives the sums of the float64 backend', async () => {
    const trials = [0, 700].map((first) => ({ first, count: 700, mount: IDENTITY, timeOffset: 0, timeDrift: 0 }));
    const sumsOn = async (compute) => [
      await compute.matchSweep(...open(compute), path, gate),
      ...(await compute.matchMounts(...open(compute), path, trials, gate)),
    ];
    const actual = await sumsOn(small);
    (await sumsOn(cpu)).forEach(({ count, matched, inliers, hessian }, k) => {
      expect(actual[k]).toMatchObject({ count, matched, inliers });
      assertRelativelyClose(actual[k].hessian, hessian, 1e-4);
    });
  });

  it.each([0.02, 0.5])('is deskewed and merged into voxels of %f m', async (voxel) => {
    const mergedOn = async (compute) => {
      const clouds = [compute.deskew(compute.upload(points), path), compute.upload(queries)];
      return compute.download(await compute.merge(clouds, voxel, EVERYWHERE));
    };
    assertClose(await mergedOn(small), await mergedOn(cpu), 0);
  });

  it('is refused if its points cannot be parted', () => {
    expect(() => small.index(small.upload(new Float32Array(80_000)), RADIUS)).toThrow('use --backend cpu');
  });
});
