import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { LIBRARIES } from '../apt.js';
import { SOURCES } from './sources.js';

const CACHE = join(import.meta.dirname, '../../.cache/vulkan');

// Dawn complains on every start where XDG_RUNTIME_DIR is unset.
const host = { XDG_RUNTIME_DIR: tmpdir(), ...process.env };

const hasAdapter = (env) =>
  spawnSync(process.execPath, [join(import.meta.dirname, 'probe.js')], { env, stdio: 'ignore' }).status === 0;

const manifestOf = ({ name }) => join(CACHE, name, 'icd.json');

const environmentOf = (source) => ({
  ...host,
  VK_DRIVER_FILES: manifestOf(source),
  LD_LIBRARY_PATH: [join(CACHE, source.name, LIBRARIES), host.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
});

function install(source) {
  const folder = join(CACHE, source.name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  source.install(folder);
  const driver = readdirSync(folder, { recursive: true }).find((file) => basename(file) === source.driver);
  const ICD = { library_path: `./${driver}`, api_version: '1.3.0' };
  writeFileSync(manifestOf(source), JSON.stringify({ file_format_version: '1.0.0', ICD }));
}

const whyNot = (error) =>
  error.code === 'ENOENT' && error.spawnargs
    ? `${error.path} is not installed`
    : String(error.stderr || error.message)
        .trim()
        .split('\n')
        .at(-1);

/** Environment variables under which Dawn finds an adapter: the host's own, else a cached or new software one. */
export function vulkanEnvironment() {
  const cached = SOURCES.filter((source) => existsSync(manifestOf(source))).map(environmentOf);
  const ready = [host, ...cached].find(hasAdapter);
  if (ready) return ready;

  console.error('No WebGPU adapter found. Fetching a software one into .cache/vulkan.');
  const failures = [];
  for (const source of SOURCES) {
    try {
      install(source);
      if (hasAdapter(environmentOf(source))) return environmentOf(source);
      failures.push(`${source.name}: Dawn does not accept it`);
    } catch (error) {
      failures.push(`${source.name}: ${whyNot(error)}`);
    }
    rmSync(join(CACHE, source.name), { recursive: true, force: true });
  }
  throw new Error(
    ['No WebGPU adapter, and no software one could be obtained.', ...failures.map((line) => `  ${line}`)].join('\n') +
      '\nInstall a Vulkan driver or micromamba, or name a driver in VK_DRIVER_FILES.',
  );
}
