import { setImmediate, setTimeout } from 'node:timers/promises';
import { InProcessTransport, publication, startGraph, type NodeContext, type Publication } from '@rigcal/graph';
import { secondsBetween } from '@rigcal/messages';
import { parseEvent, readHealth, topics, type Heard, type RigEvent } from '@rigcal/protocol';
import { parseResult, type Result } from '@rigcal/report';
import type { Recorded } from '@rigcal/sim';
import { NEVER } from 'rxjs';
import { z } from 'zod';
import { loadNodes, onRespawn } from '../../apps/cli/src/launch';

const PATIENCE_MS = 120_000;

/** The live launch file without ROS, fed as fast as its nodes can go. */
export class LiveBench {
  /** Each with the seconds of data that had been sent when it came. */
  readonly events: (RigEvent & { readonly seconds: number })[] = [];
  readonly health: Heard[] = [];
  readonly results: Result[] = [];
  seconds = 0;
  private readonly transport = new InProcessTransport();
  private readonly stopper = new AbortController();
  private readonly finished: Promise<unknown>;
  private drivers!: NodeContext<unknown>;
  private first: bigint | undefined;

  constructor(args: Record<string, string>) {
    const run = (context: NodeContext<unknown>) => ((this.drivers = context), NEVER);
    const definition = { executable: 'drivers', parameters: z.object({}), run };
    const drivers = { definition, name: 'drivers', namespace: '/', remaps: [], parameters: {} };
    const nodes = [...loadNodes('live.launch.yaml', { backend: 'cpu', ...args }), drivers];
    const graph = startGraph(nodes, { transport: this.transport, signal: this.stopper.signal, onRespawn });
    graph.published.subscribe((published) => this.note(published));
    this.finished = graph.finished.catch((error) => {
      if (!this.stopper.signal.aborted) throw error;
    });
  }

  get result(): Result | undefined {
    return this.results.at(-1);
  }

  /** By a name such as `calibration_monitor: alarm`. */
  reports(name: string): Heard[] {
    return this.health.filter(({ node, subject }) => [node, subject].filter(Boolean).join(': ') === `/rigcal/${name}`);
  }

  call = (service: string) => this.transport.call(`/rigcal/${service}`);

  send({ topic, type, message, receivedNs }: Recorded): void {
    this.seconds = secondsBetween((this.first ??= receivedNs), receivedNs);
    this.transport.publish('/drivers', publication({ name: topic, type }, message));
  }

  /** Takes messages up to an instant, and sends what `change` makes of each. */
  async play(
    messages: Iterator<Recorded> | AsyncIterator<Recorded>,
    until: number,
    change = (message: Recorded) => [message],
  ): Promise<void> {
    await setTimeout(50);
    for (let seconds = -Infinity; seconds < until;) {
      const { value, done } = await messages.next();
      if (done) return;
      seconds = secondsBetween((this.first ??= value.receivedNs), value.receivedNs);
      await this.drivers.ready();
      await setImmediate();
      change(value).forEach((message) => this.send(message));
    }
  }

  async until(what: string, holds: () => unknown): Promise<void> {
    for (const deadline = Date.now() + PATIENCE_MS; !holds(); await setTimeout(50)) {
      if (Date.now() > deadline)
        throw new Error(`waited in vain for ${what}: ${JSON.stringify(this.health.slice(-16))}`);
    }
  }

  /** Waits for the next report of that name to say this. */
  async hears(name: string, pattern: RegExp): Promise<Heard> {
    const before = this.reports(name).length;
    const found = () =>
      this.reports(name)
        .slice(before)
        .find(({ message }) => pattern.test(message));
    await this.until(`${name} to say ${pattern}`, found);
    return found() as Heard;
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await this.finished;
  }

  private note({ topic, message }: Publication): void {
    if ('status' in message) this.health.push(...readHealth(message));
    const { data } = message as { data: string };
    if (topic.name.endsWith(topics.events.name)) this.events.push({ ...parseEvent({ data }), seconds: this.seconds });
    if (topic.name.endsWith(topics.result.name)) this.results.push(parseResult(data));
  }
}
