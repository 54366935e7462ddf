import { InputError } from '@rigcal/messages';
import { hint, isMapping, leavesOf, nearest, readYamlFile } from '@rigcal/user-yaml';
import { fullName, type Placement } from '../names';

const PARAMETERS_KEY = 'ros__parameters';

/** One value for one parameter. */
export interface Assignment {
  /** Nested keys are joined by dots, as in ROS 2. */
  readonly key: string;
  readonly value: unknown;
  readonly origin: string;
  /** Addressed by a wildcard, so it may be meant for another node. */
  readonly broadcast: boolean;
}

export interface ParameterSection {
  /** An absolute node name, in which `*` stands for one token and `**` for any number. */
  readonly pattern: string;
  readonly origin: string;
  readonly assignments: readonly Assignment[];
}

const lastToken = (pattern: string): string => pattern.slice(pattern.lastIndexOf('/') + 1);

export function readParameterFile(path: string): ParameterSection[] {
  const { content, locate } = readYamlFile(path);

  function section(parameters: unknown, at: string[]): ParameterSection {
    const origin = locate([...at, PARAMETERS_KEY]);
    const pattern = `/${at.join('/')}`.replace(/\/+/g, '/').replace(/\/$/, '');
    if (at.length === 0) throw new InputError(`${origin}: ${PARAMETERS_KEY} needs a node's name, or /**, above it`);
    if (!/^(\/(\w+|\*\*?))+$/.test(pattern)) throw new InputError(`${locate(at)}: ${pattern} is not a node's name`);
    if (!isMapping(parameters)) throw new InputError(`${origin}: ${PARAMETERS_KEY} must hold "name: value" lines`);
    const assignments = leavesOf(parameters).map((leaf) => ({
      key: leaf.at.join('.'),
      value: leaf.value,
      origin: locate([...at, PARAMETERS_KEY, ...leaf.at]),
      broadcast: lastToken(pattern).includes('*'),
    }));
    return { pattern, origin: locate(at), assignments };
  }

  function sections(value: unknown, at: string[]): ParameterSection[] {
    if (!isMapping(value)) {
      const slip = at.find((key) => nearest(key, [PARAMETERS_KEY]));
      const remedy = slip ? `"${slip}" is unknown; ${hint(slip, [PARAMETERS_KEY])}` : 'write /** or a node above that';
      throw new InputError(`${locate(at)}: parameters belong under ${PARAMETERS_KEY}; ${remedy}`);
    }
    return Object.entries(value).flatMap(([key, inner]) =>
      key === PARAMETERS_KEY ? section(inner ?? {}, at) : sections(inner, [...at, key]),
    );
  }

  return sections(content, []);
}

function tokensMatch([first, ...pattern]: string[], name: string[]): boolean {
  if (first === undefined) return name.length === 0;
  if (first !== '**')
    return name.length > 0 && (first === '*' || first === name[0]) && tokensMatch(pattern, name.slice(1));
  return tokensMatch(pattern, name) || (name.length > 0 && tokensMatch([first, ...pattern], name.slice(1)));
}

export const addresses = ({ pattern }: ParameterSection, node: Placement): boolean =>
  tokensMatch(pattern.split('/'), fullName(node).split('/'));

/**
 * A file may hold sections for other packages' nodes. One that nearly names a node of ours, which has no section of
 * its own, is a slip: ROS 2 would ignore it in silence.
 */
export function refuseMisaddressed(sections: readonly ParameterSection[], nodes: readonly Placement[]): void {
  const names = nodes.map(({ name }) => name);
  for (const section of sections.filter((section) => !nodes.some((node) => addresses(section, node)))) {
    const token = lastToken(section.pattern);
    const meant = token.includes('*') ? undefined : nodes.find(({ name }) => name === nearest(token, names));
    if (!meant || sections.some((other) => lastToken(other.pattern) === token && addresses(other, meant))) continue;
    throw new InputError(`${section.origin}: no node is named ${section.pattern}; did you mean ${fullName(meant)}?`);
  }
}
