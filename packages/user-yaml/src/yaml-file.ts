import { readFileSync, statSync } from 'node:fs';
import { causeOf, InputError } from '@rigcal/messages';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type CollectionTag, type ScalarTag } from 'yaml';

const MAX_BYTES = 2 ** 20;

export type KeyPath = readonly PropertyKey[];

export interface YamlFile {
  readonly content: unknown;
  /** `file:line` of an entry, or of the nearest entry around it that exists. */
  locate(path: KeyPath): string;
}

/** ROS 2 reads these YAML 1.1 words as booleans in launch and parameter files alike. */
const wordBooleans: ScalarTag = {
  tag: 'tag:yaml.org,2002:bool',
  default: true,
  test: /^(?:[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$/,
  resolve: (word) => /^(?:yes|on)$/i.test(word),
};

/** How `ros2 launch` writes a list into the parameter files that it hands to a node. */
const pythonTuple: CollectionTag = {
  tag: 'tag:yaml.org,2002:python/tuple',
  collection: 'seq',
  resolve: (list) => list,
};

/** `ros` reads as ROS 2 does, which also refuses a tag or directive that it does not know. */
export function parseYaml(text: string, origin: string, dialect: 'ros' | 'plain' = 'ros'): YamlFile {
  const lineCounter = new LineCounter();
  const options = {
    lineCounter,
    customTags: dialect === 'ros' ? [wordBooleans, pythonTuple] : [],
    merge: true,
    stringKeys: true,
    prettyErrors: false,
  };
  // YAML counts a lone CR as a line break. The parser does not, and would take the whole file for its first comment.
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), options);
  const at = (offset: number) => `${origin}:${lineCounter.linePos(offset).line}`;
  const [fault] = [...document.errors, ...(dialect === 'ros' ? document.warnings : [])];
  if (fault) {
    const aside = text.includes('\u00a0')
      ? '; the file holds no-break spaces, which YAML does not count as spaces'
      : '';
    throw new InputError(`${at(fault.pos[0])}: not valid YAML: ${fault.message}${aside}`);
  }

  function locate(path: KeyPath): string {
    if (path.length === 0) return origin;
    const [parent, key] = [document.getIn(path.slice(0, -1), true), path.at(-1)];
    const entry = isMap(parent)
      ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key
      : isSeq(parent) && parent.get(key, true);
    return isNode(entry) && entry.range ? at(entry.range[0]) : locate(path.slice(0, -1));
  }

  try {
    return { content: document.toJS(), locate };
  } catch (error) {
    throw new InputError(`${origin}: not valid YAML: ${causeOf(error)}`);
  }
}

function readText(path: string): string {
  try {
    if (statSync(path).size <= MAX_BYTES) return readFileSync(path, 'utf8');
  } catch (error) {
    throw new InputError(`${path}: ${causeOf(error)}`);
  }
  throw new InputError(`${path}: larger than 1 MiB, the limit for launch and parameter files`);
}

export function readYamlFile(path: string): YamlFile {
  const file = parseYaml(readText(path), path);
  if (file.content === null) throw new InputError(`${path}: is empty`);
  return file;
}

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const leavesOf = (value: unknown, at: string[] = []): { at: string[]; value: unknown }[] =>
  isMapping(value) ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...at, key])) : [{ at, value }];
