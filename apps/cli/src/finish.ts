import { formatTable, writeResult, type Result } from '@rigcal/report';
import { exitStatus } from './exit-status';
import type { OutputOptions } from './options';

/** Saves a result, prints it and sets the exit status. Call `prepareOutput(out)` before the work. */
export async function finish(result: Result, { out, strict }: OutputOptions): Promise<void> {
  try {
    for (const path of await writeResult(out, result)) console.error(`wrote ${path}`);
    process.exitCode = exitStatus(result.verdict, strict);
  } finally {
    // An answer that could not be saved is still worth seeing.
    console.log(formatTable(result));
  }
}
