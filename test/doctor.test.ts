import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { createWorkspace, ROOT } from './testing/workspace';

const { node, rigcal, write } = createWorkspace();
const after = (code, ...args) => node('--import', `data:text/javascript,${code}`, ...args);

it('names the adapter that the tests run on, and prints nothing else', () => {
  const { status, stdout, stderr } = rigcal('doctor');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^Adapter +(?!none|one that fails).*^Backend +[cg]pu.*^ROS 2.*^rclnodejs/ms);
});

it('says how to get a driver where there is none', () => {
  const env = "Object.assign(process.env, { VK_DRIVER_FILES: 'none.json', DAWNNODE_BACKEND: 'vulkan' })";
  expect(after(env, 'dist/cli.js', 'doctor').stdout).toMatch(/none: there is no driver.*\n +Fix: .*\nBackend +cpu/);
});

it('outlives a driver that crashes', () => {
  write('crash.cjs', "if (process.argv.includes('probe-gpu')) process.kill(process.pid, 'SIGKILL');");
  const { status, stdout } = after("process.env.NODE_OPTIONS = '-r ./crash.cjs'", 'dist/cli.js', 'doctor');
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/one that fails.*SIGKILL.*ROS 2/s) });
});

it.each(['12.22.9', '20.9.0'])('refuses Node %s in one line', (version) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  expect(after(pretend, join(ROOT, 'bin/rigcal.js'), 'doctor')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(
      new RegExp(`^error: rigcal needs Node 20.20 or later, and this is ${version}: .*\n$`),
    ),
  });
});
