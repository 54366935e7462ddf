// Jest's global setup, which builds the worker threads' programs, and its stand-in for the module that finds them.
import { fileURLToPath } from 'node:url';

const FOLDER = new URL('../.cache/jest-workers/', import.meta.url);

export const workerFile = (name) => new URL(`${name}.js`, FOLDER);

export default async function setUp() {
  const { bundleWorkers } = await import('./bundle.js');
  await bundleWorkers(fileURLToPath(FOLDER));
}
