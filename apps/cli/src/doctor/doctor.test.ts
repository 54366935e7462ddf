import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { gpuFindings } from './gpu';
import { rosFindings } from './ros';

it.each([
  [{ kind: 'hardware', adapter: 'H200' }, /^H200$/, undefined, 'gpu'],
  [{ kind: 'software', adapter: 'llvmpipe' }, /only a software one.*llvmpipe/, /Vulkan driver/, 'cpu'],
  [{ kind: 'no driver' }, /no driver/, /Vulkan driver/, 'cpu'],
  [{ kind: 'no loader' }, /no Vulkan loader/, /libvulkan1/, 'cpu'],
  [{ kind: 'no Dawn', cause: 'GLIBC_2.38 not found' }, /GLIBC_2.38/, /newer Linux/, 'cpu'],
  [{ kind: 'no device', cause: 'out of memory' }, /out of memory/, /--backend cpu/, undefined],
])('names the adapter, the fix and the backend for %j', (state, found, fix, backend) => {
  const [adapter, chosen] = gpuFindings(state);
  expect(adapter).toEqual({
    subject: 'Adapter',
    found: expect.stringMatching(found),
    fix: fix && expect.stringMatching(fix),
  });
  expect(chosen?.found.split(' ')[0]).toBe(backend);
});

const root = mkdtempSync(join(tmpdir(), 'rigcal-doctor-'));
afterAll(() => rmSync(root, { recursive: true }));

function installationWith(...files) {
  const folder = mkdtempSync(join(root, 'project-'));
  for (const file of files.map((name) => join(folder, 'node_modules/rclnodejs', name))) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, '{ "version": "2.2.0" }');
  }
  return join(folder, 'cli.js');
}

const HUMBLE = { AMENT_PREFIX_PATH: '/opt/ros/humble', ROS_DISTRO: 'humble', ROS_DOMAIN_ID: '7' };

it.each([
  [{}, 'not sourced', expect.stringContaining('setup.bash')],
  [{ ROS_DISTRO: 'noetic' }, 'noetic is no sourced ROS 2', expect.stringContaining('Humble or later')],
  [HUMBLE, 'humble, with its default middleware, on domain 7', undefined],
])('says which ROS the environment %j holds', (env, found, fix) => {
  expect(rosFindings(env, installationWith())[0]).toEqual({ subject: 'ROS 2', found, fix });
});

it.each([
  [[], /^not installed$/, /install rigcal again/],
  [['package.json'], /not built/, /npm rebuild rclnodejs/],
  [['package.json', 'generated/a', 'build/Release/rclnodejs.node'], /built for another ROS/, /npm rebuild/],
  [['package.json', 'generated/a'], /^2.2.0$/, undefined],
])('judges an rclnodejs of the files %j', (files, found, fix) => {
  expect(rosFindings(HUMBLE, installationWith(...files))[1]).toEqual({
    subject: 'rclnodejs',
    found: expect.stringMatching(found),
    fix: fix && expect.stringMatching(fix),
  });
});
