import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from '@jest/globals';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A fresh build and a folder to run it in. It lies within the package, so that the build finds its dependencies. */
export function createWorkspace(...furtherEntries: string[]) {
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.cache', 'test-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (...parts: string[]) => join(folder, ...parts);
  execFileSync(process.execPath, ['tools/build.js', path('dist'), ...furtherEntries], { cwd: ROOT });

  const node = (...args: string[]) =>
    spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8', timeout: 280_000, maxBuffer: 2 ** 28 });
  return {
    path,
    node,
    rigcal: (...args: string[]) => node(path('dist', 'cli.js'), ...args),
    write: (name: string, text: string) => writeFileSync(path(name), text),
  };
}
