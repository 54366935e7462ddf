import { z } from 'zod';
import type { NodeDefinition } from '../node';

type Schema = z.core.JSONSchema.JSONSchema;

const asSchema = (value: unknown): Schema | undefined => (typeof value === 'object' ? (value as Schema) : undefined);

function linesOf(schema: Schema, prefix: string): string[] {
  const anyKey = asSchema(schema.additionalProperties);
  const entries = anyKey ? [['<name>', anyKey] as const] : Object.entries(schema.properties ?? {});
  return entries.flatMap(([key, value]) => {
    const entry = asSchema(value) ?? {};
    const inner = linesOf(entry, `${prefix}${key}.`);
    const facts = [
      entry.enum?.join(' | ') ?? entry.type,
      schema.required?.includes(key) && 'required',
      entry.default !== undefined && `default ${JSON.stringify(entry.default)}`,
    ];
    const heading = inner.length > 0 ? `  ${prefix}${key}` : `  ${prefix}${key} (${facts.filter(Boolean).join(', ')})`;
    return [...(entry.description ? [heading, `      ${entry.description}`] : inner.length ? [] : [heading]), ...inner];
  });
}

/** A node's parameters for people, from the schema that validates them. */
export const describeParameters = ({ executable, parameters }: NodeDefinition): string =>
  [executable, ...linesOf(z.toJSONSchema(parameters, { io: 'input', unrepresentable: 'any' }), '')].join('\n');
