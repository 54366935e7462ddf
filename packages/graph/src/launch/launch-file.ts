import { resolve } from 'node:path';
import { InputError } from '@rigcal/messages';
import { hint, isMapping, readYamlFile, validate, type KeyPath, type YamlFile } from '@rigcal/user-yaml';
import { configure, type NodeRequest } from '../config/configure';
import { readParameterFile, refuseMisaddressed, type ParameterSection } from '../config/parameter-file';
import type { NodeInstance } from '../graph';
import { fullName } from '../names';
import type { NodeDefinition } from '../node';
import { enterNamespace, requestNode } from './node-action';
import { actionSchema, launchFileSchema, type Actions } from './schema';
import { substitute, toCondition } from './substitutions';

const MAX_INCLUDE_DEPTH = 16;

interface LaunchOptions {
  /** As `name:=value` gives them. They are text, and are never expanded. */
  readonly arguments: Readonly<Record<string, string>>;
  readonly definitions: readonly NodeDefinition[];
  /** What `$(find-pkg-share rigcal)` stands for. */
  readonly packageDirectory: string;
}

/** As in ROS 2, only a group has a scope of its own: what an included file sets stays set. */
interface Scope {
  readonly variables: Map<string, string>;
  namespace: string;
}

interface Source extends YamlFile {
  readonly file: string;
  readonly depth: number;
}

class Evaluation {
  readonly requests: NodeRequest[] = [];
  readonly launchFiles: string[] = [];
  readonly parameterFiles = new Map<string, ParameterSection[]>();
  /** Every variable that was declared or read. */
  readonly mentioned = new Set<string>();

  constructor(private readonly packageDirectory: string) {}

  runFile(path: string, scope: Scope, depth: number): void {
    if (/\.(py|xml)$/.test(path)) throw new InputError(`${path}: only YAML launch files run without ros2 launch`);
    this.launchFiles.push(path);
    const source = { ...readYamlFile(path), file: resolve(path), depth };
    const { launch } = validate(launchFileSchema, source.content, source.locate);
    launch.forEach((entry, index) => this.runAction(entry, ['launch', index], source, scope));
  }

  private runAction(entry: unknown, at: KeyPath, source: Source, scope: Scope): void {
    const action = validate(actionSchema, entry, (path) => source.locate([...at, ...path]));
    const origin = source.locate(at);
    const variable = (name: string) => {
      this.mentioned.add(name);
      return scope.variables.get(name);
    };
    const expand = (template: string) =>
      substitute(template, { origin, file: source.file, packageDirectory: this.packageDirectory, variable });

    const [{ if: when, unless }] = Object.values(action);
    if (when !== undefined && unless !== undefined) throw new InputError(`${origin}: give "if" or "unless", not both`);
    if (!toCondition(expand(when ?? 'true'), origin) || toCondition(expand(unless ?? 'false'), origin)) return;

    const { arg, node, include, group } = action;
    const push = action.push_ros_namespace ?? action['push-ros-namespace'];
    if (arg) scope.variables.set(arg.name, argumentValue(arg, variable(arg.name), expand, origin));
    if (action.let) scope.variables.set(expand(action.let.name), expand(action.let.value));
    if (push) scope.namespace = enterNamespace(scope.namespace, expand(push.namespace), origin);
    if (node) {
      const sectionsOf = (file: string) => this.sectionsOf(file);
      this.requests.push(requestNode(node, { origin, namespace: scope.namespace, expand, sectionsOf }));
    }
    if (include) {
      if (source.depth === MAX_INCLUDE_DEPTH) {
        throw new InputError(`${origin}: includes nest deeper than ${MAX_INCLUDE_DEPTH}; does a file include itself?`);
      }
      const path = expand(include.file);
      for (const { name, value } of include.arg ?? []) scope.variables.set(expand(name), expand(value));
      this.runFile(path, scope, source.depth + 1);
    }
    if (group) {
      const inner = group.scoped ? { ...scope, variables: new Map(scope.variables) } : scope;
      const list = isMapping(entry) && isMapping(entry.group) ? [...at, 'group', 'children'] : [...at, 'group'];
      group.children.forEach((child, index) => this.runAction(child, [...list, index], source, inner));
    }
  }

  private sectionsOf(file: string): ParameterSection[] {
    const sections = this.parameterFiles.get(file) ?? readParameterFile(file);
    this.parameterFiles.set(file, sections);
    return sections;
  }
}

function argumentValue(
  { name, default: fallback, description, choice }: Actions['arg'],
  given: string | undefined,
  expand: (template: string) => string,
  origin: string,
): string {
  const value = given ?? (fallback === undefined ? undefined : expand(fallback));
  if (value === undefined) {
    throw new InputError(`${origin}: give ${name}:=VALUE${description ? ` (${description})` : ''}`);
  }
  const choices = choice?.map((option) => option.value);
  if (!choices || choices.includes(value)) return value;
  throw new InputError(`${origin}: ${name} cannot be "${value}"; ${hint(value, choices)}`);
}

/** The nodes that a ROS 2 YAML launch file starts, with their parameters validated. */
export function loadLaunchFile(path: string, options: LaunchOptions): NodeInstance[] {
  const evaluation = new Evaluation(options.packageDirectory);
  evaluation.runFile(path, { variables: new Map(Object.entries(options.arguments)), namespace: '/' }, 0);
  const { requests, launchFiles, parameterFiles, mentioned } = evaluation;

  const unused = Object.keys(options.arguments).find((name) => !mentioned.has(name));
  if (unused !== undefined) throw new InputError(`${path}: no argument "${unused}"; ${hint(unused, [...mentioned])}`);
  if (requests.length === 0) throw new InputError(`${path}: starts no node`);
  const twin = requests.find((node, index) => requests.findIndex((n) => fullName(n) === fullName(node)) < index);
  if (twin) throw new InputError(`${twin.origin}: a second node is named ${fullName(twin)}; give it another name`);
  for (const sections of parameterFiles.values()) refuseMisaddressed(sections, requests);
  const configuredBy = [...launchFiles, ...parameterFiles.keys()];
  return requests.map((request) => ({ ...configure(request, options.definitions), configuredBy }));
}
