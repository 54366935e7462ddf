import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { NodeInstance } from '@rigcal/graph';
import { InputError } from '@rigcal/messages';
import { isLive } from '@rigcal/protocol';
import { prepareOutput, PREVIOUS_FILE, RESULT_FILES } from '@rigcal/report';

type Paths = readonly (string | undefined)[];

/** The same for every path to one file, through links too. */
function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

const filesIn = (directory: string, names: readonly string[]): string[] => names.map((name) => join(directory, name));

export function spareInputs(outputs: readonly string[], inputs: Paths): void {
  const taken = new Set(inputs.map((path) => path && identityOf(path)));
  taken.delete(undefined);
  const clash = outputs.find((path) => taken.has(identityOf(path)));
  if (clash === undefined) return;
  throw new InputError(`${clash}: is an input of this run, and would be replaced; write elsewhere, or read a copy`);
}

/** Finds out before the work whether these files can be written, and without harm. */
export async function claimOutputs(directory: string, names: readonly string[], inputs: Paths): Promise<void> {
  spareInputs(filesIn(directory, names), inputs);
  await prepareOutput(directory, names);
}

export const pathsIn = (nodes: readonly NodeInstance[], key: 'bag' | 'guess' | 'baseline' | 'out'): string[] =>
  nodes.map(({ parameters }) => parameters[key]).filter((path) => typeof path === 'string');

export const inputsOf = (nodes: readonly NodeInstance[]): string[] => [
  ...pathsIn(nodes, 'bag'),
  ...pathsIn(nodes, 'guess'),
  ...nodes.flatMap(({ configuredBy = [] }) => configuredBy),
];

/** A live monitor's own result.json is its state, and so may be named as its baseline. */
export function spareInputsOfNodes(nodes: readonly NodeInstance[]): void {
  const written = (names: readonly string[]) => pathsIn(nodes, 'out').flatMap((out) => filesIn(out, names));
  spareInputs(written(RESULT_FILES), inputsOf(nodes));
  if (nodes.some(isLive)) spareInputs(written([PREVIOUS_FILE]), [...inputsOf(nodes), ...pathsIn(nodes, 'baseline')]);
}
