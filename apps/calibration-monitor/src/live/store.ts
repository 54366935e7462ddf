import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { causeOf } from '@rigcal/messages';
import { isTrusted, prepareOutput, readResult, resultContents, serializeResult, writeOutputs } from '@rigcal/report';
import { PREVIOUS_FILE, REPORT_FILE, RESULT_FILE, RESULT_FILES, type Result, type Views } from '@rigcal/report';
import type { Parameters } from '../parameters';

/** Keeps the last good calibration on disk. */
export class Store {
  /** Why the folder's result could not be read or written. */
  fault: string | undefined;
  private hasWritten = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly parameters: Parameters) {}

  /** The result to start from. */
  async open(): Promise<Result | undefined> {
    const { out, baseline } = this.parameters;
    if (out !== undefined) await prepareOutput(out, [PREVIOUS_FILE, ...RESULT_FILES]);
    if (baseline !== undefined) return readResult(baseline);
    if (out === undefined || !existsSync(join(out, RESULT_FILE))) return undefined;
    return readResult(join(out, RESULT_FILE)).catch((error: unknown) => {
      this.fault = `starting afresh: ${causeOf(error)}`;
      return undefined;
    });
  }

  /** A result that places nothing and tells of no move is no reason to lose the one on disk. */
  async keep(result: Result, views: Views): Promise<void> {
    if (result.sensors.some((sensor) => isTrusted(sensor) || sensor.moved_at !== undefined))
      await this.write(result, views, false);
  }

  /** With the report. Returns the paths written, if any were. */
  save(result: Result, views: Views): Promise<string[] | undefined> {
    return this.write(result, views, true);
  }

  /** One after another, so that an older result never overwrites a newer one, and on past the end of the node. */
  private write(result: Result, views: Views, wantsReport: boolean): Promise<string[] | undefined> {
    const written = this.queue.then(() => this.attempt(result, views, wantsReport));
    this.queue = written;
    return written;
  }

  private async attempt(result: Result, views: Views, wantsReport: boolean): Promise<string[] | undefined> {
    const { out } = this.parameters;
    if (out === undefined) return undefined;
    const [current, report] = [join(out, RESULT_FILE), join(out, REPORT_FILE)];
    try {
      // What an earlier run left may be another rig's.
      const previous = !this.hasWritten && existsSync(current) && { [PREVIOUS_FILE]: await readFile(current) };
      // A report that is there already must go on speaking of the result beside it.
      const withReport = wantsReport || existsSync(report);
      const contents = withReport ? await resultContents(result, views) : { [RESULT_FILE]: serializeResult(result) };
      await writeOutputs(out, { ...previous, ...contents });
      [this.hasWritten, this.fault] = [true, undefined];
      return withReport ? [current, report] : [current];
    } catch (error) {
      this.fault = `the calibration is not saved: ${causeOf(error)}`;
      return undefined;
    }
  }
}
