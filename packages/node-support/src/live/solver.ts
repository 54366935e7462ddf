import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants, getPriority, setPriority } from 'node:os';
import type { Compute } from '@rigcal/compute';
import type { Publication } from '@rigcal/graph';
import { causeOf, type Path } from '@rigcal/messages';
import type { RigEvent } from '@rigcal/protocol';
import type { SensorResult } from '@rigcal/report';
import { openBackend } from '../backend';
import type { Capture } from '../capture';
import type { CalibrationParameters } from '../parameters';
import { captureOf, type Stretch } from './stretch';

export interface Task {
  readonly capture: Capture;
  readonly parameters: CalibrationParameters;
  /** The reference's, for a solve that places LiDARs along it. */
  readonly trajectory?: Path;
}

export type Solved = SensorResult | RigEvent | Publication;

/** All that a calibration node works out from its data, for a recording and live alike. */
export type Solve = (compute: Compute, task: Task) => AsyncIterable<Solved>;

type Job = Omit<Task, 'capture'> & { readonly stretch: Stretch };
type Answer = { readonly outputs: Solved[] } | { readonly failure: string };

const NICER_BY = 10;

/** The main program of a solver process. */
export function serveSolves(solve: Solve): void {
  let compute: Promise<Compute> | undefined;
  async function answer({ stretch, ...task }: Job): Promise<Answer> {
    const outputs: Solved[] = [];
    const backend = await (compute ??= openBackend(task.parameters.backend));
    for await (const output of solve(backend, { ...task, capture: captureOf(stretch) })) outputs.push(output);
    return { outputs };
  }
  process.on('message', async (job: Job) =>
    process.send?.(await answer(job).catch((error: unknown) => ({ failure: causeOf(error) })), () => undefined),
  );
  process.on('disconnect', () => process.exit());
  // Ctrl-C reaches the whole process group, and the node ends its solver itself.
  process.on('SIGINT', () => undefined);
}

/** Solves in a process of its own, at a low priority, so that a solve neither stalls the node nor takes it down. */
export class Solver implements Disposable {
  private child: ChildProcess | undefined;

  constructor(private readonly program: URL) {}

  async solve(job: Job): Promise<Solved[]> {
    if (!this.child?.connected) this.child = this.start();
    const { child } = this;
    const done = new AbortController();
    try {
      // A failure to send is told by the exit that caused it.
      child.send(job, () => undefined);
      const answer = await Promise.race([
        once(child, 'message', done).then(([message]) => message as Answer),
        once(child, 'exit', done).then(([code, signal]) => ({ failure: `its process ended with ${signal ?? code}` })),
      ]);
      if ('outputs' in answer) return answer.outputs;
      // Its device may be lost, so the next solve starts afresh.
      this[Symbol.dispose]();
      throw new Error(answer.failure);
    } finally {
      done.abort();
    }
  }

  [Symbol.dispose](): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  private start(): ChildProcess {
    const child = fork(this.program, { serialization: 'advanced', execArgv: [] });
    const priority = Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW);
    if (child.pid !== undefined) setPriority(child.pid, priority);
    return child;
  }
}
