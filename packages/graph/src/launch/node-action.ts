import { InputError } from '@rigcal/messages';
import { parseYaml } from '@rigcal/user-yaml';
import type { NodeRequest } from '../config/configure';
import { addresses, type Assignment, type ParameterSection } from '../config/parameter-file';
import { within, type Placement } from '../names';
import type { Actions, LaunchParameter } from './schema';
import { toCondition } from './substitutions';

interface NodeScope {
  readonly origin: string;
  readonly namespace: string;
  expand(template: string): string;
  sectionsOf(file: string): readonly ParameterSection[];
}

const TOKEN = '[A-Za-z_]\\w*';
const NAME_RULES = {
  'node name': new RegExp(`^${TOKEN}$`),
  namespace: new RegExp(`^(/|(/${TOKEN})+)$`),
  'topic name': new RegExp(`^(~/|/)?${TOKEN}(/${TOKEN})*$`),
};

export function checked(kind: keyof typeof NAME_RULES, name: string, origin: string): string {
  if (NAME_RULES[kind].test(name)) return name;
  throw new InputError(`${origin}: "${name}" is not a valid ROS 2 ${kind}: use letters, _ and digits after the first`);
}

export const enterNamespace = (outer: string, inner: string, origin: string): string =>
  checked('namespace', within(outer, inner).replace(/(?<=.)\/+$/, ''), origin);

/** As in ROS 2, the outcome of a substitution is read as YAML unless the parameter's type says that it is text. */
function evaluate(value: unknown, type: LaunchParameter['type'], scope: NodeScope): unknown {
  if (Array.isArray(value)) return value.map((item) => evaluate(item, type === 'list_of_str' ? 'str' : type, scope));
  if (typeof value !== 'string') return value;
  const text = scope.expand(value);
  const isLiteral = !/(?<!\\)\$\(/.test(value);
  if (isLiteral || type === 'str' || text === '') return text;
  if (type === 'bool' && /^[01]$/.test(text)) return text === '1';
  return parseYaml(text, `${scope.origin}: the value "${text}"`).content;
}

function assignmentsOf(parameter: LaunchParameter, node: Placement, scope: NodeScope, prefix = ''): Assignment[] {
  const { from, name, value, type, param } = parameter;
  if (from !== undefined && name === undefined && prefix === '') {
    const file = scope.expand(from);
    const sections = file === '' ? [] : scope.sectionsOf(file);
    return sections.filter((section) => addresses(section, node)).flatMap(({ assignments }) => assignments);
  }
  if (from !== undefined || name === undefined || (value === undefined) === (param === undefined)) {
    throw new InputError(`${scope.origin}: a param takes "from" alone, or "name" with either "value" or "param"`);
  }
  const key = prefix + scope.expand(name);
  if (param) return param.flatMap((inner) => assignmentsOf(inner, node, scope, `${key}.`));
  return [{ key, value: evaluate(value, type, scope), origin: scope.origin, broadcast: false }];
}

export function requestNode(action: Actions['node'], scope: NodeScope): NodeRequest {
  const { expand, origin } = scope;
  const [pkg, executable] = [expand(action.pkg), expand(action.exec)];
  if (pkg !== 'rigcal') throw new InputError(`${origin}: ${executable} of package "${pkg}" needs ros2 launch`);
  const topic = (template: string) => checked('topic name', expand(template), origin);
  const placement = {
    name: action.name === undefined ? executable : checked('node name', expand(action.name), origin),
    namespace: enterNamespace(scope.namespace, expand(action.namespace ?? ''), origin),
    remaps: (action.remap ?? []).map(({ from, to }) => ({ from: topic(from), to: topic(to) })),
  };
  const assignments = (action.param ?? []).flatMap((parameter) => assignmentsOf(parameter, placement, scope));
  const respawnDelay = toCondition(expand(action.respawn ?? 'false'), origin) ? (action.respawn_delay ?? 0) : undefined;
  return { ...placement, executable, origin, assignments, respawnDelay };
}
