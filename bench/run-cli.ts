import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/** The benchmarks are built into one folder with the command line. */
const CLI = fileURLToPath(new URL('cli.js', import.meta.url));
const VERDICT_STATUSES = [0, 1, 3];

/** Runs rigcal as a fresh process, and returns how many seconds it took. */
export async function runCli(args: readonly string[]): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  const [messages, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (!VERDICT_STATUSES.includes(status))
    throw new Error(`rigcal ${args.join(' ')} ended with ${status}:\n${messages}`);
  return (performance.now() - started) / 1000;
}
