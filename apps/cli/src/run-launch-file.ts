import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hint, within, type Delivery } from '@rigcal/graph';
import type { TypeName } from '@rigcal/messages';
import { topics } from '@rigcal/protocol';
import { parseResult } from '@rigcal/report';
import { merge } from 'rxjs';
import { stringify } from 'yaml';
import { exitStatus } from './exit-status';
import { launch, LAUNCH_DIRECTORY, type Launched } from './launch';
import { withProgress } from './progress';

/** A cloud's bytes would fill the screen. */
const abridge = (_key: unknown, value: unknown) => (value instanceof Uint8Array ? `<${value.length} bytes>` : value);

function formatDelivery(topic: string, { message }: Delivery<TypeName>): string {
  return `--- # ${topic}\n${stringify(message, abridge, { aliasDuplicateObjects: false, lineWidth: 0 })}`;
}

/** Prints the wanted topics. The set fills with every topic that carries a message. */
function echo(graph: Launched, wanted: readonly string[]): Set<string> {
  const heard = new Set<string>();
  const types = new Set(Object.values(topics).map(({ type }) => type));
  merge(...[...types].map((type) => graph.subscribeAll(type, () => true))).subscribe((delivery) => {
    const topic = within(graph.namespace, delivery.topic);
    heard.add(topic);
    if (wanted.includes(topic)) process.stdout.write(formatDelivery(topic, delivery));
  });
  return heard;
}

export async function runLaunchFile(file: string, args: Record<string, string>, echoed: string[]): Promise<void> {
  const graph = launch([file, join(LAUNCH_DIRECTORY, file)].find(existsSync) ?? file, args);
  const wanted = echoed.map((topic) => within(graph.namespace, topic));
  const heard = echo(graph, wanted);
  graph.subscribe(topics.result).subscribe(({ data }) => {
    const { verdict } = parseResult(data);
    process.exitCode = exitStatus(verdict);
  });
  await withProgress(graph.events, graph.finished);
  for (const topic of wanted.filter((topic) => !heard.has(topic))) {
    console.error(`warning: nothing was published on ${topic}; ${hint(topic, [...heard].sort())}`);
  }
}
