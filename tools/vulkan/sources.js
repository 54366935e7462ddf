import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { LIBRARIES, run, unpackFromApt, withDependencies } from '../apt.js';

const fromCondaForge = (manager) => (folder) => {
  run(manager, [
    ...['create', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'],
    ...['mesa-lavapipe', 'libvulkan-loader'],
  ]);
  // The loader alone: Conda's other libraries find each other, and would shadow the system's for every command.
  mkdirSync(join(folder, LIBRARIES));
  symlinkSync('../lib/libvulkan.so.1', join(folder, LIBRARIES, 'libvulkan.so.1'));
};

const fromApt = (request) => (folder) => unpackFromApt(folder, ['download', 'libvulkan1'], request);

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
    install: fromApt(withDependencies('mesa-vulkan-drivers')),
  },
];
