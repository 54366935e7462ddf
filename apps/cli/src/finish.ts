import { formatCheck, formatTable, writeResult, type Result, type Views } from '@rigcal/report';
import { exitStatus } from './exit-status';
import type { OutputOptions } from './options';

export interface Calibrated {
  readonly result: Result;
  readonly views: Views;
}

/** Saves a result, prints it and sets the exit status. */
export async function finish({ result, views }: Calibrated, { out, strict }: OutputOptions): Promise<void> {
  try {
    for (const path of await writeResult(out, result, views)) console.error(`wrote ${path}`);
    process.exitCode = exitStatus((result.check ?? result).verdict, strict);
  } finally {
    // An answer that could not be saved is still worth seeing.
    console.log(result.check ? formatCheck(result, result.check) : formatTable(result));
  }
}
