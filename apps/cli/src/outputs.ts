import type { Publication } from '@rigcal/graph';
import { hint } from '@rigcal/user-yaml';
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
