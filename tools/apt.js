import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** In each installed folder: what goes on the library search path. */
export const LIBRARIES = 'libraries';

export const run = (command, args, cwd) => execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });

/** The request for a package, and for whatever it needs that the system lacks. */
export const withDependencies = (name) => [
  'install',
  '--download-only',
  '--no-install-recommends',
  '--reinstall',
  name,
];

/** Apt keeps its lists and archives in the folder and only unpacks, so this needs no root and changes no system file. */
export function unpackFromApt(folder, ...requests) {
  const state = join(folder, 'apt');
  mkdirSync(join(state, 'partial'), { recursive: true });
  const settings = ['Dir::State::lists', 'Dir::Cache', 'Dir::Cache::archives'].map((key) => `-o${key}=${state}`);
  for (const request of [['update'], ...requests])
    run('apt-get', [...settings, '-oDebug::NoLocking=1', '--yes', ...request], state);
  for (const file of readdirSync(state)) if (file.endsWith('.deb')) run('dpkg', ['-x', file, folder], state);
  rmSync(state, { recursive: true });
  const multiarch = readdirSync(join(folder, 'usr/lib')).find((name) => name.includes('-linux-'));
  symlinkSync(join('usr/lib', multiarch), join(folder, LIBRARIES));
}
