import { z } from 'zod';
import type { NodeDefinition } from '../node';

type Schema = z.core.JSONSchema.JSONSchema;

const asSchema = (value: unknown): Schema | undefined => (typeof value === 'object' ? (value as Schema) : undefined);

const kindOf = (schema: Schema): string => (schema.enum ?? schema.anyOf?.map(kindOf) ?? [schema.type]).join(' | ');

function linesOf(schema: Schema, prefix: string): string[] {
  const anyKey = asSchema(schema.additionalProperties);
  return Object.entries(anyKey ? { '<name>': anyKey } : (schema.properties ?? {})).flatMap(([key, value]) => {
    const entry = asSchema(value) ?? {};
    const facts = [kindOf(entry)];
    if (schema.required?.includes(key)) facts.push('required');
    if (entry.default !== undefined) facts.push(`default ${JSON.stringify(entry.default)}`);
    const heading = `  ${prefix}${key} (${facts.join(', ')})`;
    const inner = linesOf(entry, `${prefix}${key}.`);
    if (entry.description) return [heading, `      ${entry.description}`, ...inner];
    return inner.length > 0 ? inner : heading;
  });
}

/** A node's parameters for people, from the schema that validates them. */
export const describeParameters = ({ executable, parameters }: NodeDefinition): string =>
  [executable, ...linesOf(z.toJSONSchema(parameters, { io: 'input', unrepresentable: 'any' }), '')].join('\n');
