/** What one run of a workload reports of itself. A run whose answer is wrong throws instead. */
export interface Measurement {
  /** For each pass that the process makes over its input, the milliseconds of each scan or fit. Commands have none. */
  readonly passes: readonly (readonly number[])[];
  /** What was checked, in metres, radians and seconds. */
  readonly answer: Readonly<Record<string, unknown>>;
  readonly adapter: string;
  readonly kernel_hashes: Readonly<Record<string, string>>;
  readonly counters: object;
}

/** One pass over a workload's input. */
export interface Pass {
  readonly milliseconds: readonly number[];
  readonly answer: Measurement['answer'];
  /** Of a pass that opens a backend of its own. */
  readonly counters?: object;
}

export interface Usage {
  /** From the start of the process to its end. */
  readonly seconds: number;
  /** On all of its threads. */
  readonly cpu_seconds: number;
  readonly peak_bytes: number;
}

export type Sample = Measurement & Usage;

export interface SpeedReport {
  readonly host: Readonly<Record<string, string | number>>;
  readonly options: { readonly backend: string; readonly seed: number; readonly large_scans: string };
  /** The first of each workload's met an empty shader cache. */
  readonly samples: Readonly<Record<string, readonly Sample[]>>;
  /** Why a workload has no samples. */
  readonly failures: Readonly<Record<string, string>>;
}

export function check(holds: boolean, claim: string, found: unknown): void {
  if (!holds) throw new Error(`wrong answer: expected ${claim}, found ${JSON.stringify(found)}`);
}
