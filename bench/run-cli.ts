import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { builtScript } from './speed/fresh-process';

const VERDICT_STATUSES = [0, 1, 3];

/** Runs rigcal as a fresh process, and returns how many seconds it took. */
export async function runCli(args: readonly string[]): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, [builtScript('cli'), ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  const [messages, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (!VERDICT_STATUSES.includes(status))
    throw new Error(`rigcal ${args.join(' ')} ended with ${status}:\n${messages}`);
  return (performance.now() - started) / 1000;
}
