import type { Heard } from '@rigcal/protocol';
import { printable } from '@rigcal/report';

/** A message that keeps changing at one level, as a count does, is repeated no more often than this. */
const REPEAT_MS = 5000;
/** These say that all is as it should be, which is worth a line only after trouble. */
const ROUTINE = /^(running$|tracking|publishing|found, |listening|no sensor has moved|not watched .* solved)/;

/** Shows /diagnostics to a person: a line whenever something has changed. */
export class HealthDisplay {
  readonly #shown = new Map<string, Pick<Heard, 'level' | 'message'> & { readonly atMs: number }>();

  constructor(
    private readonly write: (line: string) => void = console.error,
    private readonly now = () => performance.now(),
  ) {}

  show({ node, subject, level, message }: Heard): void {
    const key = `${node} ${subject}`;
    const before = this.#shown.get(key);
    if (before?.level === level && (before.message === message || this.now() - before.atMs < REPEAT_MS)) return;
    this.#shown.set(key, { level, message, atMs: this.now() });
    if (level === 'ok' && (before?.level ?? 'ok') === 'ok' && ROUTINE.test(message)) return;
    const mark = level === 'error' ? 'error: ' : '';
    this.write(printable(`${mark}${subject ?? node.slice(node.lastIndexOf('/') + 1)}: ${message}`));
  }
}
