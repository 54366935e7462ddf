import { InputError } from '@rigcal/messages';
import { parseYaml } from '@rigcal/user-yaml';
import type { NodeInstance } from '../graph';
import { checked, enterNamespace } from '../launch/node-action';
import type { NodeDefinition } from '../node';
import { configure } from './configure';
import { addresses, readParameterFile, refuseMisaddressed, type Assignment } from './parameter-file';

const ORIGIN = '--ros-args';
const OPTIONS: Readonly<Record<string, 'remap' | 'parameter' | 'file' | 'other'>> = {
  ...{ '-r': 'remap', '--remap': 'remap', '-p': 'parameter', '--param': 'parameter', '--params-file': 'file' },
  ...{ '-e': 'other', '--enclave': 'other', '--log-level': 'other', '--log-config-file': 'other' },
};
const LOGGING_SWITCH = /^--(en|dis)able-(rosout|stdout|external-lib)-logs$/;

function readOptions(argv: readonly string[]) {
  const options: { kind: (typeof OPTIONS)[string]; words: string[] }[] = [];
  let isRos = false;
  for (let at = 0; at < argv.length; at++) {
    const word = argv[at];
    if (word === ORIGIN || word === '--') isRos = word === ORIGIN;
    else if (!isRos) throw new InputError(`${word}: a node takes only ${ORIGIN}, such as ${ORIGIN} -p name:=value`);
    else if (LOGGING_SWITCH.test(word)) options.push({ kind: 'other', words: [word] });
    else if (!Object.hasOwn(OPTIONS, word)) throw new InputError(`${ORIGIN}: ${word} is not a ROS 2 option`);
    else if (++at < argv.length) options.push({ kind: OPTIONS[word], words: [word, argv[at]] });
    else throw new InputError(`${ORIGIN}: ${word} needs a value`);
  }
  return options;
}

/** `from:=to`, which a node's name and a colon may precede. */
function readRule([option, text]: string[]): { node?: string; from: string; to: string } {
  const [, node, from, to] = /^(?:(\w+):(?!=))?(.+?):=(.*)$/s.exec(text) ?? [];
  if (from === undefined) throw new InputError(`${ORIGIN}: write ${option} name:=value, not ${option} ${text}`);
  return { node, from, to };
}

/**
 * One node as its command line asks for it, and the arguments that are ROS's own business. rclnodejs would ignore the
 * sections of a parameter file that name the node in full, which are all that `ros2 launch` writes.
 */
export function readRosArguments(
  { executable, namespace: usualNamespace }: { readonly executable: string; readonly namespace: string },
  argv: readonly string[],
  definitions: readonly NodeDefinition[],
): { node: NodeInstance; others: string[] } {
  const options = readOptions(argv);
  const rules = options.filter(({ kind }) => kind === 'remap').map(({ words }) => readRule(words));
  const renaming = rules.find(({ node = executable, from }) => node === executable && /^__(node|name)$/.test(from));
  const name = checked('node name', renaming?.to ?? executable, ORIGIN);
  const ours = rules.filter(({ node = name }) => node === name);
  const topic = (text: string) => checked('topic name', text.replace(/^ros(topic|service):\/\//, ''), ORIGIN);
  const placement = {
    name,
    namespace: enterNamespace('/', ours.find(({ from }) => from === '__ns')?.to ?? usualNamespace, ORIGIN),
    remaps: ours
      .filter(({ from }) => !from.startsWith('__'))
      .map(({ from, to }) => ({ from: topic(from), to: topic(to) })),
  };

  const assignments = options.flatMap(({ kind, words }): readonly Assignment[] => {
    if (kind === 'file') {
      const sections = readParameterFile(words[1]);
      refuseMisaddressed(sections, [placement]);
      return sections.filter((section) => addresses(section, placement)).flatMap((section) => section.assignments);
    }
    if (kind !== 'parameter') return [];
    const { node = name, from: key, to } = readRule(words);
    const value = parseYaml(to, `${ORIGIN}: ${key}`).content ?? '';
    return node === name ? [{ key, value, origin: ORIGIN, broadcast: false }] : [];
  });
  return {
    node: configure({ ...placement, executable, origin: ORIGIN, assignments }, definitions),
    others: options.filter(({ kind }) => kind === 'other').flatMap(({ words }) => words),
  };
}
