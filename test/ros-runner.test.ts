import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { ROOT } from './testing/workspace';

const cwd = mkdtempSync(join(tmpdir(), 'rigcal-'));
afterAll(() => rmSync(cwd, { recursive: true }));

/** Runs test:ros in a checkout whose programs only say that they were called. */
function testRos(adapterStatus: number) {
  for (const folder of ['tools', 'node_modules/rclnodejs/generated']) mkdirSync(join(cwd, folder), { recursive: true });
  for (const name of ['npm', 'unshare'])
    writeFileSync(join(cwd, name), `#!/bin/sh\necho ${name} "$@"`, { mode: 0o755 });
  writeFileSync(join(cwd, 'tools/with-vulkan.js'), `console.log('adapter'); process.exitCode = ${adapterStatus};`);
  const env = { ...process.env, AMENT_PREFIX_PATH: cwd, PATH: `${cwd}${delimiter}${process.env.PATH}` };
  return spawnSync(process.execPath, [join(ROOT, 'tools/test-ros.js')], { cwd, env, encoding: 'utf8' });
}

it('gets an adapter before it leaves the network', () => {
  expect(testRos(0)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^adapter\nunshare .*--net .* jest /m) });
});

it('fails where there is none to get', () => {
  expect(testRos(1)).toMatchObject({ status: 1, stdout: expect.not.stringContaining('jest') });
});
