// The outside programs that tests run: the one on PATH, else Debian's, unpacked into .cache/programs.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LIBRARIES, unpackFromApt, withDependencies } from './apt.js';

const CACHE = fileURLToPath(new URL('../.cache/programs', import.meta.url));

const PROGRAMS = {
  chromium: { debian: 'chromium', file: 'usr/lib/chromium/chromium', others: ['chromium-browser', 'google-chrome'] },
  check_urdf: { debian: 'liburdfdom-tools', file: 'usr/bin/check_urdf', others: [] },
};

/** Test files run side by side, so the folder appears whole or not at all. */
function unpack(name, folder) {
  mkdirSync(CACHE, { recursive: true });
  const partial = mkdtempSync(`${folder}-`);
  try {
    unpackFromApt(partial, withDependencies(PROGRAMS[name].debian));
    if (!existsSync(folder)) renameSync(partial, folder);
  } catch (error) {
    throw new Error(`${name} is not on PATH, and apt could not fetch it. Install it.`, { cause: error });
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** A program's path, and the environment to run it in. */
export function program(name) {
  const { file, others } = PROGRAMS[name];
  const places = process.env.PATH.split(delimiter);
  const installed = [name, ...others].flatMap((each) => places.map((place) => join(place, each))).find(existsSync);
  if (installed) return { path: installed, env: process.env };

  const folder = join(CACHE, name);
  if (!existsSync(folder)) unpack(name, folder);
  // Debian keeps PulseAudio's private library in a folder of its own.
  const libraries = [join(folder, LIBRARIES), join(folder, LIBRARIES, 'pulseaudio'), process.env.LD_LIBRARY_PATH];
  return {
    path: join(folder, file),
    env: { ...process.env, LD_LIBRARY_PATH: libraries.filter(Boolean).join(delimiter) },
  };
}
