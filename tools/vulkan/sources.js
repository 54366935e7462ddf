import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** In each installed folder: what goes on the library search path. */
export const LIBRARIES = 'libraries';

const run = (command, args, cwd) => execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });

const fromCondaForge = (manager) => (folder) => {
  run(manager, [
    ...['create', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'],
    ...['mesa-lavapipe', 'libvulkan-loader'],
  ]);
  // The loader alone: Conda's other libraries find each other, and would shadow the system's for every command.
  mkdirSync(join(folder, LIBRARIES));
  symlinkSync('../lib/libvulkan.so.1', join(folder, LIBRARIES, 'libvulkan.so.1'));
};

/** Apt keeps its lists and archives in the folder and only unpacks, so this needs no root and changes no system file. */
const fromApt = (request) => (folder) => {
  const state = join(folder, 'apt');
  mkdirSync(join(state, 'partial'), { recursive: true });
  const settings = ['Dir::State::lists', 'Dir::Cache', 'Dir::Cache::archives'].map((key) => `-o${key}=${state}`);
  const apt = (...args) => run('apt-get', [...settings, '-oDebug::NoLocking=1', '--yes', ...args], state);
  apt('update');
  apt('download', 'libvulkan1');
  apt(...request);
  for (const file of readdirSync(state)) if (file.endsWith('.deb')) run('dpkg', ['-x', file, folder], state);
  rmSync(state, { recursive: true });
  const multiarch = readdirSync(join(folder, 'usr/lib')).find((name) => name.includes('-linux-'));
  symlinkSync(join('usr/lib', multiarch), join(folder, LIBRARIES));
};

const LAVAPIPE = 'libvulkan_lvp.so';

/** Software Vulkan drivers, best first. Dawn rejects the lavapipe of older distributions, so apt's comes last. */
export const SOURCES = [
  ...['micromamba', 'mamba', 'conda'].map((manager) => ({
    name: `lavapipe-${manager}`,
    driver: LAVAPIPE,
    install: fromCondaForge(manager),
  })),
  { name: 'swiftshader-apt', driver: 'libvk_swiftshader.so', install: fromApt(['download', 'chromium-common']) },
  {
    name: 'lavapipe-apt',
    driver: LAVAPIPE,
    install: fromApt(['install', '--download-only', '--no-install-recommends', '--reinstall', 'mesa-vulkan-drivers']),
  },
];
