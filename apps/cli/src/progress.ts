import type { RigEvent } from '@rigcal/protocol';
import { printable } from '@rigcal/report';
import type { Observable } from 'rxjs';

type Stream = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

const CLEAR_LINE = '\r\x1b[K';
const REDRAW_MS = 100;
const LOG_LINE_MS = 5000;

/** Shows events to a person: one live line on a terminal, a line now and then in a log. */
export class ProgressDisplay {
  readonly #tasks = new Map<string, number>();
  readonly #said = new Set<string>();
  readonly #startedAt: number;
  #drawnAt: number;

  constructor(
    private readonly stream: Stream = process.stderr,
    private readonly now = () => performance.now(),
  ) {
    this.#startedAt = this.#drawnAt = now();
  }

  show(event: RigEvent): void {
    if (event.event === 'progress') this.#advance(event.task, event.fraction);
    if (event.event === 'notice') this.#say(`${event.level === 'warning' ? 'warning' : 'note'}: ${event.text}`);
    if (event.event === 'work_done') this.#say(`backend: ${event.backend} (${event.adapter})`);
  }

  /** Removes the live line. */
  clear(): void {
    if (this.stream.isTTY) this.stream.write(CLEAR_LINE);
  }

  #say(line: string): void {
    if (this.#said.has(line)) return;
    this.#said.add(line);
    this.clear();
    this.stream.write(`${printable(line)}\n`);
    if (this.stream.isTTY) this.#draw();
  }

  #advance(task: string, fraction: number): void {
    const [opens, closes] = [!this.#tasks.has(task), fraction >= 1];
    if (closes) this.#tasks.delete(task);
    else this.#tasks.set(task, fraction);
    // A task may open with a long step that reports nothing, so it is shown at once, unless a log has had no need yet.
    const waited = this.now() - (opens ? this.#startedAt : this.#drawnAt);
    if (this.stream.isTTY ? opens || closes || waited >= REDRAW_MS : waited >= LOG_LINE_MS) this.#draw();
  }

  #draw(): void {
    const line = printable([...this.#tasks].map(([task, done]) => `${task} ${Math.floor(100 * done)}%`).join(', '));
    if (this.stream.isTTY) this.stream.write(CLEAR_LINE + line.slice(0, (this.stream.columns || 80) - 1));
    else if (line) this.stream.write(`${line}\n`);
    this.#drawnAt = this.now();
  }
}

/** Shows the events while the work lasts. */
export function withProgress<Value>(events: Observable<RigEvent>, work: Promise<Value>): Promise<Value> {
  const display = new ProgressDisplay();
  const subscription = events.subscribe((event) => display.show(event));
  return work.finally(() => {
    subscription.unsubscribe();
    display.clear();
  });
}
