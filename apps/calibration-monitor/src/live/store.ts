import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { causeOf } from '@rigcal/messages';
import { isSound } from '@rigcal/node-support';
import { prepareOutput, readResult, serializeResult, writeOutput, writeResult } from '@rigcal/report';
import type { Result, Views } from '@rigcal/report';
import type { Parameters } from '../parameters';

const [CURRENT, PREVIOUS] = ['result.json', 'result.previous.json'];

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
    if (out !== undefined) await prepareOutput(out);
    if (baseline !== undefined) return readResult(baseline);
    if (out === undefined || !existsSync(join(out, CURRENT))) return undefined;
    return readResult(join(out, CURRENT)).catch((error: unknown) => {
      this.fault = `starting afresh: ${causeOf(error)}`;
      return undefined;
    });
  }

  /** A result that places nothing and tells of no move is no reason to lose the one on disk. */
  async keep(result: Result): Promise<void> {
    if (!result.sensors.some((sensor) => isSound(sensor) || sensor.moved_at !== undefined)) return;
    await this.write((out) => writeOutput(out, CURRENT, serializeResult(result)));
  }

  /** With the report. Returns the paths written, if any were. */
  save(result: Result, views: Views): Promise<string[] | undefined> {
    return this.write((out) => writeResult(out, result, views));
  }

  /** One after another, so that an older result never overwrites a newer one, and on past the end of the node. */
  private write<Value>(work: (out: string) => Promise<Value>): Promise<Value | undefined> {
    const written = this.queue.then(() => this.attempt(work));
    this.queue = written;
    return written;
  }

  private async attempt<Value>(work: (out: string) => Promise<Value>): Promise<Value | undefined> {
    const { out } = this.parameters;
    if (out === undefined) return undefined;
    try {
      // What an earlier run left may be another rig's.
      if (!this.hasWritten && existsSync(join(out, CURRENT))) await copyFile(join(out, CURRENT), join(out, PREVIOUS));
      const written = await work(out);
      [this.hasWritten, this.fault] = [true, undefined];
      return written;
    } catch (error) {
      this.fault = `the calibration is not saved: ${causeOf(error)}`;
      return undefined;
    }
  }
}
