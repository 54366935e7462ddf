import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { requireAdapter } from './webgpu/adapter';

const SCRIPT = `
  import { NoAdapterError, openCompute } from './open';
  try {
    using compute = await openCompute(process.argv[2]);
    const { count } = await compute.merge([compute.upload(new Float32Array(40).fill(1))], 1, { centre: [0, 0, 0], radius: 9 });
    const dawn = process.report.getReport().sharedObjects.some((path) => path.endsWith('dawn.node'));
    console.log(JSON.stringify({ backend: compute.backend, count, dawn }));
  } catch (error) {
    console.log(JSON.stringify({ noAdapter: error instanceof NoAdapterError, message: error.message }));
  }`;

const folder = mkdtempSync(join(tmpdir(), 'rigcal-open-'));
const NO_DRIVER = { VK_DRIVER_FILES: join(folder, 'none.json'), DAWNNODE_BACKEND: 'vulkan' };

/** The Vulkan loader reads its environment once, so each case is a process, which must also end by itself. */
function open(installation, choice, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', timeout: 120_000 };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(folder, installation, 'open.mjs'), choice],
    options,
  );
  expect(status).toBe(0);
  return { ...JSON.parse(stdout), stderr };
}

beforeAll(() => {
  for (const installation of ['whole', 'without-dawn']) {
    mkdirSync(join(folder, installation));
    buildSync({
      stdin: { contents: SCRIPT, loader: 'ts', resolveDir: resolve('packages/compute/src') },
      outfile: join(folder, installation, 'open.mjs'),
      ...{ bundle: true, format: 'esm', platform: 'node', target: 'node20', external: ['webgpu'] },
      loader: { '.wgsl': 'text' },
    });
  }
  symlinkSync(resolve('node_modules'), join(folder, 'whole', 'node_modules'), 'junction');
});
afterAll(() => rmSync(folder, { recursive: true }));

describe('opening a backend', () => {
  it('leaves Dawn unloaded for cpu', () => {
    expect(open('whole', 'cpu')).toEqual({ backend: 'cpu', count: 1, dawn: false, stderr: '' });
  });

  it('takes any adapter for gpu', () => {
    expect(open('whole', 'gpu')).toMatchObject({ backend: 'gpu', count: 1, dawn: true });
  });

  it('takes only a hardware adapter for auto', async () => {
    const { isFallbackAdapter } = (await requireAdapter()).info;
    expect(open('whole', 'auto')).toMatchObject({ backend: isFallbackAdapter ? 'cpu' : 'gpu', count: 1 });
  });

  it.each([
    ['no driver', 'whole', NO_DRIVER],
    ['no Dawn', 'without-dawn', {}],
  ])('falls back for auto, and names the remedy for gpu, with %s', (_, installation, env) => {
    expect(open(installation, 'auto', env)).toMatchObject({ backend: 'cpu', count: 1 });
    const remedy = expect.stringMatching(/^[^\n]*Vulkan driver.*--backend cpu$/);
    expect(open(installation, 'gpu', env)).toMatchObject({ noAdapter: true, message: remedy });
  });
});
