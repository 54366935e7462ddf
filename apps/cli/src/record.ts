import { basename, dirname } from 'node:path';
import { wallClock, type NodeInstance, type Publication } from '@rigcal/graph';
import { topics } from '@rigcal/protocol';
import { createMcapWriter } from '@rigcal/recording';
import { Draft, writeFault, writing } from '@rigcal/report';
import { describeRecording } from './describe-recording';
import type { Output } from './outputs';
import { claimOutputs, inputsOf, pathsIn } from './spare-inputs';

/** The sensors' own data is no output, and would be nearly all of the file. */
const isOutput = ({ topic }: Publication): boolean =>
  topic.latched !== undefined ||
  [topics.odometry, topics.sweep, topics.diagnostics].some(({ type }) => type === topic.type);

/** Writes what the nodes find to an MCAP file, which takes its name only once it is whole. */
export async function record(path: string, nodes: readonly NodeInstance[]): Promise<Output> {
  const bags = await Promise.all(pathsIn(nodes, 'bag').map(describeRecording));
  const inputs = [...inputsOf(nodes), ...pathsIn(nodes, 'baseline'), ...bags.flatMap(({ files }) => files)];
  await claimOutputs(dirname(path), [basename(path)], inputs);
  const draft = await writing(path, () => new Draft(path));
  const writer = await writing(path, () => createMcapWriter(draft.path));
  let hasFailed = false;

  function warn(error: unknown): void {
    if (!hasFailed) console.error(`warning: ${writeFault(path, error).message}`);
    hasFailed = true;
  }

  async function close(): Promise<void> {
    using whole = draft;
    await writer.close();
    // The MCAP library does not notice when a full disk cuts its last write short.
    if ((await describeRecording(whole.path)).warnings.size > 0) throw new Error('the disk took only a part of it');
    await whole.seal();
    whole.publish();
    console.error(`wrote ${path}`);
  }

  return {
    take(publication) {
      if (hasFailed || !isOutput(publication)) return;
      const { topic, message } = publication;
      writer.write(topic.name, topic.type, message, wallClock()).catch(warn);
    },
    close: () => writing(path, close),
  };
}
