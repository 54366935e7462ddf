import { describe, expect, it } from '@jest/globals';
import { assertClose } from '@rigcal/geometry/testing';
import { EVERYWHERE } from '../constants';
import { merged } from '../testing/brute-force';
import { room } from '../testing/scenes';
import { requireAdapter } from './adapter';
import { DeviceCloud, pointsOf } from './cloud';
import { Gpu } from './gpu';
import { Shader } from './shader';
import { merge } from './voxels';

const open = async () => Gpu.open(await (await requireAdapter()).requestDevice());

describe('a device with default limits', () => {
  it('throws for an invalid pass, and for every read-back after it', async () => {
    using gpu = await open();
    const aliased = gpu.take(16);
    gpu.run('deskew', { returns: aliased, placed: aliased, path: aliased }, { count: 1 }, { deskew: 1 });
    await expect(gpu.read(aliased, 16)).rejects.toThrow(/the GPU failed: .*usage/s);
    await expect(gpu.read(gpu.take(16), 16)).rejects.toThrow('the GPU failed');
  });

  it('throws for a shader that does not compile, and once it is lost', async () => {
    using gpu = await open();
    const broken = new Shader(gpu.device, 'broken', '@compute @workgroup_size(1)\nfn main() { missing(); }');
    await expect(broken.compile()).rejects.toBeDefined();
    gpu.device.destroy();
    await gpu.device.lost;
    await expect(gpu.read(gpu.take(16), 16)).rejects.toThrow('the GPU was lost');
  });

  it('refuses a cloud larger than a binding, and carries on', async () => {
    using gpu = await open();
    expect(() => gpu.upload(new Float32Array(2 ** 25 + 4))).toThrow(/too many points .* 129 MiB .* 128/);
    expect([...new Float32Array(await gpu.read(gpu.upload(Float32Array.of(7)), 4))]).toEqual([7]);
  });

  it('folds a dispatch that is too long for one dimension', async () => {
    using gpu = await open();
    gpu.maxGroups = 5;
    const points = room(2700, 1);
    const kept = await merge(gpu, [new DeviceCloud(gpu.upload(points), 2700)], 0.2, EVERYWHERE);
    assertClose(
      new Float32Array(await gpu.read(pointsOf(kept), 16 * kept.count)),
      merged([points], 0.2, EVERYWHERE),
      2e-6,
    );
  });
});
