import { mkdtempSync, rmSync } from 'node:fs';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const open = new Set<TemporaryFolder>();

function removeAll(): void {
  for (const folder of open) folder[Symbol.dispose]();
}

/** A program that handles the signal itself goes on, and may yet need its folders. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  removeAll();
  process.kill(process.pid, signal);
}

function listen(change: 'prependListener' | 'removeListener'): void {
  process[change]('exit', removeAll);
  for (const signal of SIGNALS) process[change](signal, onSignal);
}

/** A folder that goes when it is disposed, or when the process ends in any way but SIGKILL. */
export class TemporaryFolder implements Disposable {
  readonly path: string;

  constructor(prefix: string) {
    this.path = mkdtempSync(prefix);
    if (open.add(this).size === 1) listen('prependListener');
  }

  [Symbol.dispose](): void {
    rmSync(this.path, { recursive: true, force: true });
    if (open.delete(this) && open.size === 0) listen('removeListener');
  }
}
