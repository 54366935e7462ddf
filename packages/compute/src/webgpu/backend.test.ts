import { describe, expect, it } from '@jest/globals';
import { IDENTITY } from '@rigcal/geometry';
import { assertClose, assertRelativelyClose, seeded } from '@rigcal/geometry/testing';
import { EVERYWHERE, MAX_THICKNESS } from '../constants';
import { posePath, stillPath } from '../pose-path';
import { cpu, gpu } from '../testing/backends';
import { borderlineClusters, GATE, RADIUS, room, windingPath } from '../testing/scenes';

const STILL = stillPath(IDENTITY);

/** How much each counter grows during some work. */
async function counted(work) {
  const before = { ...gpu.counters };
  await work();
  return Object.fromEntries(Object.entries(gpu.counters).map(([name, value]) => [name, value - before[name]]));
}

/** Scans as odometry takes them, each added to the map. */
async function track(compute, seed, scans) {
  const [random, results] = [seeded(seed), []];
  const [mapPoints, scanPoints] = [room(3000, seed), room(1500, seed + 1)];
  for (let scan = 0; scan < scans; scan++) {
    const path = posePath(0, 5, [random.pose(0.02, 0.01), random.pose(0.02, 0.01)]);
    using old = compute.upload(mapPoints);
    using returns = compute.upload(scanPoints);
    using sparse = compute.upload(scanPoints.subarray(0, 2000));
    using placed = compute.deskew(returns, path);
    using cloud = await compute.merge([old, placed], 0.15, EVERYWHERE);
    using map = compute.index(cloud, RADIUS);
    results.push(await compute.matchSweep(map, sparse, path, GATE));
  }
  return results;
}

describe('the GPU backend', () => {
  it('tracks scans as the float64 backend does', async () => {
    const [[actual], [expected]] = [await track(gpu, 1, 1), await track(cpu, 1, 1)];
    expect(actual).toMatchObject({ count: expected.count, matched: expected.matched, inliers: expected.inliers });
    assertRelativelyClose(actual.hessian, expected.hessian, 1e-4);
    assertRelativelyClose(actual.gradient, expected.gradient, 1e-3);
  });

  it('gives overlapping callers the bits that each gets alone', async () => {
    const alone = [await track(gpu, 2, 3), await track(gpu, 4, 2), await track(gpu, 6, 3)];
    const late = new Promise((resolve) => setTimeout(resolve, 3)).then(() => track(gpu, 6, 3));
    expect(await Promise.all([track(gpu, 2, 3), track(gpu, 4, 2), late])).toEqual(alone);
  });

  it('allocates nothing in a steady state, and reads back once a call', async () => {
    await track(gpu, 1, 2);
    expect(await counted(() => track(gpu, 1, 5))).toMatchObject({ buffers_allocated: 0, read_backs: 10 });
  });

  it('keeps an upload out of a buffer that recorded work has yet to read', async () => {
    const [first, second] = [room(200, 1), room(200, 2)];
    const returns = gpu.upload(first);
    const placed = gpu.deskew(returns, STILL);
    returns[Symbol.dispose]();
    [1, 2, 3].forEach(() => gpu.upload(second));
    assertClose(await gpu.download(placed), await cpu.download(cpu.deskew(cpu.upload(first), STILL)), 0);
    await expect(gpu.download(returns)).rejects.toThrow('after it was disposed');
  });

  it('uploads a long path once, and again after many others', async () => {
    const [path, returns] = [windingPath(), gpu.upload(room(10, 1))];
    const deskew = () => gpu.download(gpu.deskew(returns, path));
    const expected = await deskew();
    expect(await counted(deskew)).toMatchObject({ bytes_uploaded: 0 });
    for (let from = 1; from < 20; from++) gpu.deskew(returns, windingPath(from));
    expect((await counted(deskew)).bytes_uploaded).toBeGreaterThan(0);
    assertClose(await deskew(), expected, 0);
  });

  it('splits more trials than one dispatch takes into batches', async () => {
    const [map, returns] = [gpu.index(gpu.upload(room(3000, 1)), RADIUS), gpu.upload(room(7, 2))];
    const trial = { count: 1, mount: IDENTITY, timeOffset: 0, timeDrift: 0 };
    const trials = Array.from({ length: 33_000 }, (_, index) => ({ ...trial, first: index % 7 }));
    const squares = (await gpu.matchMounts(map, returns, STILL, trials, GATE)).map((sums) => sums.squares);
    expect(new Set(squares).size).toBeGreaterThan(3);
    assertClose(
      squares,
      trials.map(({ first }) => squares[first]),
      0,
    );
  });

  it('names a hash for each shader', () => {
    expect(Object.keys(gpu.kernelHashes)).toContain('matching');
    for (const hash of Object.values(gpu.kernelHashes)) expect(hash).toMatch(/^[0-9a-f]{64}$/);
  });
});

describe('a plane at its threshold', () => {
  const points = borderlineClusters(27, MAX_THICKNESS);
  const open = (compute) => [compute.index(compute.upload(points), RADIUS), compute.upload(points)];
  const hasPlane = async (matches) => [...(await matches).planes.filter((_, at) => at % 4 === 0)].map(Boolean);

  it('is settled once, in float64', async () => {
    const expected = await hasPlane(cpu.lookUp(...open(cpu), 0.1));
    expect(new Set(expected).size).toBe(2);
    const [map, queries] = open(gpu);
    const lookUp = async () => expect(await hasPlane(gpu.lookUp(map, queries, 0.1))).toEqual(expected);
    const overlapping = await counted(() => Promise.all([lookUp(), lookUp()]));
    expect(overlapping).toMatchObject({ normals_computed: 162, normals_repaired: 162 });
    expect(await counted(lookUp)).toMatchObject({ normals_computed: 0, normals_repaired: 0, read_backs: 1 });
  });

  it('is settled with all the others where planes were fitted ahead', async () => {
    const [map] = open(gpu);
    map.fitAhead();
    const work = await counted(() => gpu.lookUp(map, gpu.upload(points.slice(0, 4)), 0.1));
    expect(work).toMatchObject({ normals_repaired: 162, read_backs: 4 });
  });

  it('counts in the sums of a call whose map and returns were disposed meanwhile', async () => {
    const expected = await cpu.matchSweep(...open(cpu), STILL, GATE);
    const inputs = open(gpu);
    const pending = gpu.matchSweep(...inputs, STILL, GATE);
    for (const input of inputs) input[Symbol.dispose]();
    gpu.index(gpu.upload(room(162, 1)), RADIUS);
    assertRelativelyClose((await pending).hessian, expected.hessian, 1e-5);
  });
});
