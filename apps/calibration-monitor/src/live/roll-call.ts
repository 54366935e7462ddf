import type { Heard } from '@rigcal/protocol';

const NEEDED = ['scan_ingest', 'gpu_odometry', 'spline_calibration', 'map_registration'];
const CALIBRATORS = NEEDED.slice(2);
/** Each node reports once a second. */
const SILENT_MS = 5000;

/** Which of the other nodes are alive. */
export class RollCall {
  private readonly heard = new Map<string, { readonly run: string; readonly atMs: number }>();
  private readonly startMs = performance.now();

  constructor(private readonly namespace: string) {}

  /** Names the node, if this report is the first of its new run. */
  hear([first]: readonly Heard[]): string | undefined {
    if (!first || (first.node.slice(0, first.node.lastIndexOf('/')) || '/') !== this.namespace) return undefined;
    const { executable, run } = first.values;
    const before = this.heard.get(executable);
    this.heard.set(executable, { run, atMs: performance.now() });
    return before && before.run !== run ? executable : undefined;
  }

  get missing(): string[] {
    return NEEDED.filter((name) => performance.now() - (this.heard.get(name)?.atMs ?? this.startMs) > SILENT_MS);
  }

  get calibratorRuns(): string[] {
    return CALIBRATORS.filter((name) => !this.missing.includes(name)).flatMap(
      (name) => this.heard.get(name)?.run ?? [],
    );
  }
}
