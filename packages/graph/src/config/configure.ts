import { InputError } from '@rigcal/messages';
import { hint, isMapping, leavesOf, validate, type KeyPath } from '@rigcal/user-yaml';
import type { NodeInstance } from '../graph';
import { fullName, type Placement } from '../names';
import type { NodeDefinition } from '../node';
import type { Assignment } from './parameter-file';

/** A node as a launch file asks for it. */
export interface NodeRequest extends Placement {
  readonly executable: string;
  readonly origin: string;
  readonly respawnDelay?: number;
  /** A later one overrides an earlier one. */
  readonly assignments: readonly Assignment[];
}

/** Every ROS 2 node takes this one. Ours go by message time, so it changes only the stamps of their reports. */
export const SIM_TIME = 'use_sim_time';

function nest(assignments: readonly Assignment[]): Record<string, unknown> {
  const root: Record<string, unknown> = Object.create(null);
  for (const { key, value } of assignments) {
    const tokens = key.split('.');
    let parent = root;
    for (const token of tokens.slice(0, -1)) {
      const child = parent[token];
      parent = parent[token] = isMapping(child) ? child : Object.create(null);
    }
    parent[tokens[tokens.length - 1]] = value;
  }
  return root;
}

/** Finds the node's definition and validates its parameters against it. */
export function configure(request: NodeRequest, definitions: readonly NodeDefinition[]): NodeInstance {
  const { executable, name, namespace, remaps, respawnDelay } = request;
  const definition = definitions.find((candidate) => candidate.executable === executable);
  if (!definition) {
    const known = definitions.map((candidate) => candidate.executable);
    throw new InputError(`${request.origin}: rigcal has no executable "${executable}"; ${hint(executable, known)}`);
  }

  const keysOf = ({ parameters }: NodeDefinition) => Object.keys(parameters.shape);
  const assignments = request.assignments.filter(({ key, value, origin, broadcast }) => {
    const [head] = key.split('.');
    const known = [...new Set(broadcast ? definitions.flatMap(keysOf) : keysOf(definition))];
    if (head !== SIM_TIME && !known.includes(head)) {
      const owner = broadcast ? 'no node has a' : `${executable} has no`;
      throw new InputError(`${origin}: ${owner} parameter "${head}"; ${hint(head, known)}`);
    }
    // A launch file cannot leave a parameter out when its argument is not given, so empty text stands for that.
    return keysOf(definition).includes(head) && value !== '';
  });

  const locate = (path: KeyPath) => {
    const faulty = `${path.filter((token) => typeof token === 'string').join('.')}.`;
    const culprit = assignments.findLast(({ key }) => `${key}.`.startsWith(faulty));
    return `${(culprit ?? request).origin}: ${fullName(request)}`;
  };
  const parameters = validate(definition.parameters, nest(assignments), locate);
  const simTime = request.assignments.findLast(({ key, value }) => key === SIM_TIME && value !== '')?.value === true;
  return { definition, name, namespace, remaps, parameters, simTime, respawnDelay };
}

/** The same node with some parameters, by their dotted names, set anew. */
export function reconfigure(node: NodeInstance, changes: Readonly<Record<string, unknown>>): NodeInstance {
  const { definition, parameters } = node;
  const values = {
    ...Object.fromEntries(leavesOf(parameters).map(({ at, value }) => [at.join('.'), value])),
    ...changes,
  };
  const origin = 'the new value';
  const assignments = Object.entries(values).map(([key, value]) => ({ key, value, origin, broadcast: false }));
  return configure({ ...node, executable: definition.executable, origin, assignments }, [definition]);
}
