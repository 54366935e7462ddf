import { once } from 'node:events';
import { within, type NodeInstance, type Publication } from '@rigcal/graph';
import type { MessageTypes } from '@rigcal/messages';
import { isLive, parseEvent, readHealth, topics } from '@rigcal/protocol';
import { parseResult } from '@rigcal/report';
import { EXIT, exitStatus } from './exit-status';
import { HealthDisplay } from './health-display';
import { openRos, startNodes } from './launch';
import { echo, type Output } from './outputs';
import { ProgressDisplay } from './progress';
import { record } from './record';

interface RunNodesOptions {
  readonly echo?: readonly string[];
  readonly record?: string;
  /** ROS's own arguments, if the nodes are to be on ROS. */
  readonly ros?: readonly string[];
}

/** Shows what these nodes say, and takes the exit status from a recording's result. */
function terminal(nodes: readonly NodeInstance[]): Output {
  const live = nodes.some(isLive);
  const [progress, health] = [new ProgressDisplay(), new HealthDisplay()];
  const is = ({ topic }: Publication, { name }: { name: string }) =>
    nodes.some(({ namespace }) => within(namespace, name) === topic.name);
  return {
    take(publication) {
      const text = publication.message as MessageTypes['std_msgs/msg/String'];
      if (is(publication, topics.events)) progress.show(parseEvent(text));
      if (is(publication, topics.result) && !live) process.exitCode = exitStatus(parseResult(text.data).verdict);
      if ('status' in publication.message) for (const each of readHealth(publication.message)) health.show(each);
    },
    close: async () => progress.clear(),
  };
}

/** Runs nodes in this process until they are done or the user stops them. */
export async function runNodes(nodes: readonly NodeInstance[], options: RunNodesOptions): Promise<void> {
  const stop = new AbortController();
  // A handler waits for a solve to pause, so there is none unless something must be closed.
  const mustClose = options.ros !== undefined || options.record !== undefined;
  // ros2 launch passes on a Ctrl-C that the terminal has delivered already, so a second one must not kill.
  if (mustClose) for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort(signal));
  using transport = options.ros && (await openRos(options.ros));
  const outputs = [terminal(nodes), echo((options.echo ?? []).map((topic) => within(nodes[0].namespace, topic)))];
  if (options.record !== undefined) outputs.push(await record(options.record, nodes));

  const graph = startNodes(nodes, { transport, signal: stop.signal });
  graph.published.subscribe((publication) => outputs.forEach((output) => output.take(publication)));
  try {
    await graph.finished;
  } catch (error) {
    if (error !== stop.signal.reason) throw error;
    console.error(`stopped by ${error}`);
    if (!nodes.every(isLive)) process.exitCode = EXIT.interrupted;
  } finally {
    for (const output of outputs) await output.close();
  }
  if (!transport || stop.signal.aborted) return;
  console.error('done; the latched topics stay until Ctrl-C');
  await once(stop.signal, 'abort');
}
