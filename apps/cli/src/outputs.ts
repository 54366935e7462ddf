import { hint, type Publication } from '@rigcal/graph';
import { reading } from '@rigcal/messages';
import { topics } from '@rigcal/protocol';
import { createMcapWriter } from '@rigcal/recording';
import { stringify } from 'yaml';

/** Takes all that the nodes publish, under absolute names. */
export interface Output {
  take(publication: Publication): void;
  close(): Promise<void>;
}

/** A cloud's bytes would fill the screen. */
const abridge = (_key: unknown, value: unknown) => (value instanceof Uint8Array ? `<${value.length} bytes>` : value);

/** Prints the wanted topics as YAML. */
export function echo(wanted: readonly string[]): Output {
  const heard = new Set<string>();
  return {
    take({ topic: { name }, message }) {
      heard.add(name);
      if (!wanted.includes(name)) return;
      process.stdout.write(
        `--- # ${name}\n${stringify(message, abridge, { aliasDuplicateObjects: false, lineWidth: 0 })}`,
      );
    },
    async close() {
      for (const topic of wanted.filter((topic) => !heard.has(topic))) {
        console.error(`warning: nothing was published on ${topic}; ${hint(topic, [...heard].sort())}`);
      }
    },
  };
}

/** The sensors' own data is no output, and would be nearly all of the file. */
const isOutput = ({ topic }: Publication): boolean =>
  topic.latched !== undefined ||
  [topics.odometry, topics.sweep, topics.diagnostics].some(({ type }) => type === topic.type);

export async function record(path: string): Promise<Output> {
  const writer = await reading(path, () => createMcapWriter(path));
  return {
    take(publication) {
      if (!isOutput(publication)) return;
      const { topic, message } = publication;
      // A failure to write is told by close.
      writer.write(topic.name, topic.type, message, BigInt(Date.now()) * 1_000_000n).catch(() => undefined);
    },
    async close() {
      await reading(path, () => writer.close());
      console.error(`wrote ${path}`);
    },
  };
}
