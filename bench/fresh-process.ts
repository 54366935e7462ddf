import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Usage } from './speed/measurement';

/** Loaded before the script, to report on a fourth pipe what the process used. */
const REPORTER = `
  import { writeSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** The benchmarks are built into one folder with the command line. */
export const builtScript = (name: string): string => fileURLToPath(new URL(`${name}.js`, import.meta.url));

interface Conditions {
  /** Where the graphics drivers keep their compiled shaders, if not in their usual place. */
  readonly shaderCache?: string;
  /** The exit statuses that are no error. */
  readonly statuses?: readonly number[];
}

/** Runs a built script to its end. */
export function runFresh(
  name: string,
  args: readonly string[],
  { shaderCache, statuses = [0] }: Conditions,
): Usage & { stdout: string } {
  const started = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(REPORTER)}`, builtScript(name), ...args],
    {
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      env: { ...process.env, __GL_SHADER_DISK_CACHE_PATH: shaderCache, MESA_SHADER_CACHE_DIR: shaderCache },
    },
  );
  const seconds = (performance.now() - started) / 1000;
  const [, stdout, stderr, used] = output.map(String);
  if (status === null || !statuses.includes(status))
    throw new Error(`${name} ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(used);
  return { seconds, cpu_seconds: (userCPUTime + systemCPUTime) / 1e6, peak_bytes: 1024 * maxRSS, stdout };
}
