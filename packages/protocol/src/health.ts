import {
  publication,
  within,
  type NodeContext,
  type NodeInstance,
  type Publication,
  type TopicReader,
} from '@rigcal/graph';
import { fromNanoseconds, type DiagnosticStatus } from '@rigcal/messages';
import { EMPTY, map, merge, timer, type Observable } from 'rxjs';
import { z } from 'zod';
import { topics } from './topics';

/** In the order of diagnostic_msgs/DiagnosticStatus. */
export const LEVELS = ['ok', 'warning', 'error'] as const;
const BEAT_MS = 1000;
const RECENT_MS = 5000;
const HARDWARE = 'rigcal';

export const liveParameter = {
  live: z.boolean().default(false).describe('Work on sensors as they publish, with no end, and report on /diagnostics'),
};

export const isLive = ({ parameters }: NodeInstance): boolean => parameters.live === true;

/** How a node, or one subject of it such as a sensor, is doing. The message changes only when there is news. */
export interface Health {
  readonly subject?: string;
  readonly level: (typeof LEVELS)[number];
  readonly message: string;
  readonly values?: Readonly<Record<string, string | number>>;
}

export interface Heard extends Health {
  /** The node's full name. */
  readonly node: string;
  readonly values: Readonly<Record<string, string>>;
}

/** Counts messages that were lost. */
export class Drops {
  count = 0;
  private lastMs = -Infinity;

  add(count = 1): void {
    this.count += count;
    this.lastMs = performance.now();
  }

  get areRecent(): boolean {
    return performance.now() - this.lastMs < RECENT_MS;
  }
}

/** Reports on /diagnostics once a second by the wall clock, which goes on when the sensors do not, and at each prompt. */
export function heartbeat(
  context: NodeContext<unknown>,
  report: () => readonly Health[],
  prompts: Observable<unknown> = EMPTY,
): Observable<Publication> {
  const node = within(context.namespace, context.name);
  const statusOf = ({ subject, level, message, values }: Health): DiagnosticStatus => ({
    level: LEVELS.indexOf(level),
    name: subject === undefined ? node : `${node}: ${subject}`,
    message,
    hardware_id: HARDWARE,
    values: Object.entries({
      ...values,
      ...(subject === undefined && { executable: context.executable, run: context.run }),
    }).map(([key, value]) => ({
      key,
      value: String(value),
    })),
  });
  return merge(timer(0, BEAT_MS), prompts).pipe(
    map(() =>
      publication(topics.diagnostics, {
        header: { stamp: fromNanoseconds(context.now()), frame_id: '' },
        status: report().map(statusOf),
      }),
    ),
  );
}

/** What rigcal's nodes say in one message on /diagnostics. */
export const readHealth = ({ status }: { readonly status: readonly DiagnosticStatus[] }): Heard[] =>
  status
    .filter(({ hardware_id }) => hardware_id === HARDWARE)
    .map(({ name, level, message, values }) => {
      const [node, subject] = name.split(/: (.*)/s) as [string, string?];
      const entries = values.map(({ key, value }) => [key, value]);
      return { node, subject, level: LEVELS[level], message, values: Object.fromEntries(entries) };
    });

/** One node's report at a time. */
export const healthOf = (reader: Pick<TopicReader, 'subscribe'>): Observable<Heard[]> =>
  reader.subscribe(topics.diagnostics).pipe(map(readHealth));
