import { InputError } from '@rigcal/messages';
import { z } from 'zod';
import { hint } from './nearest';
import type { KeyPath } from './yaml-file';

function keysAt(schema: z.core.$ZodType | undefined, path: KeyPath): string[] {
  if (schema instanceof z.ZodObject) {
    return path.length === 0 ? Object.keys(schema.shape) : keysAt(schema.shape[String(path[0])], path.slice(1));
  }
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, path.slice(1));
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodPipe) return [schema.in, schema.out].flatMap((side) => keysAt(side, path));
  const definition = schema?._zod.def;
  return definition && 'innerType' in definition ? keysAt(definition.innerType as z.ZodType, path) : [];
}

function explain(issue: z.core.$ZodIssue): string {
  const { input } = issue;
  if (input === undefined && issue.code !== 'custom') return 'is required';
  if (input === null) return 'has no value';
  const given = typeof input === 'object' ? '' : ` ${typeof input === 'string' ? JSON.stringify(input) : input}`;
  if (issue.code === 'invalid_type' && issue.expected === 'string' && given)
    return `must be text: put${given} in quotes`;
  return `cannot be${given || ' as given'}: ${issue.message.replace(/^Invalid \w+: /, '')}`;
}

/** Parses a user's value, or throws one line about its first fault. An unknown key goes first: it explains the rest. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  locate: (path: KeyPath) => string,
): z.output<Schema> {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const unknown = error.issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) {
    const [key] = unknown.keys;
    const advice = hint(key, keysAt(schema, unknown.path));
    throw new InputError(`${locate([...unknown.path, key])}: "${key}" is unknown or not supported; ${advice}`);
  }
  const [issue] = error.issues;
  const subject = z.core.toDotPath(issue.path) || 'this entry';
  throw new InputError(`${locate(issue.path)}: ${subject} ${explain(issue)}`);
}
