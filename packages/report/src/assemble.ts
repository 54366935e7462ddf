import { rigVerdict } from '@rigcal/evidence';
import { VERSION } from './installation';
import { resultSchema, type Notice, type Result } from './result-schema';
import type { SensorResult } from './sensor-schema';

/** What one stage says of its work. A stage that runs no kernel has no backend. */
export interface StageWork {
  readonly node: string;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly counters: Readonly<Record<string, number>>;
  readonly backend?: 'gpu' | 'cpu';
  readonly adapter?: string;
  readonly kernel_hashes?: Readonly<Record<string, string>>;
}

export interface ResultParts {
  readonly reference: string;
  readonly sensors: readonly SensorResult[];
  readonly recorded?: Result['recorded'];
  readonly inputs: Result['provenance']['inputs'];
  readonly work: readonly StageWork[];
  readonly notices: readonly Notice[];
}

/** One item for each key, in code-unit order, which no locale changes. */
function ordered<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const unique = new Map(items.map((item) => [keyOf(item), item]));
  return [...unique].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
}

const orderedRecord = <Value>(entries: [string, Value][]) => Object.fromEntries(ordered(entries, ([key]) => key));
const distinct = (words: (string | undefined)[]) => [...new Set(words.filter((word) => word !== undefined))];

/** The same parts give the same bytes, in whatever order they were gathered. */
export function assembleResult({ reference, sensors, recorded, inputs, work, notices }: ResultParts): Result {
  const stages = ordered(work, ({ node }) => node);
  const backends = distinct(stages.map(({ backend }) => backend));
  return resultSchema.parse({
    version: 1,
    verdict: rigVerdict(sensors.map(({ verdict }) => verdict)),
    reference_frame: reference,
    sensors: ordered(sensors, ({ frame }) => frame),
    recorded,
    provenance: {
      version: VERSION,
      inputs,
      backend: backends.length === 1 ? backends[0] : 'mixed',
      adapter: distinct(stages.map(({ adapter }) => adapter)).join(', '),
      kernel_hashes: orderedRecord(stages.flatMap(({ kernel_hashes = {} }) => Object.entries(kernel_hashes))),
      settings: Object.fromEntries(stages.map(({ node, settings }) => [node, settings])),
      counters: Object.fromEntries(stages.map(({ node, counters }) => [node, orderedRecord(Object.entries(counters))])),
      notices: ordered(notices, ({ level, text }) => `${level} ${text}`),
    },
  });
}
