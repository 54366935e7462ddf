import { z } from 'zod';

export const patternsSchema = z
  .union([z.array(z.string()), z.string().transform((text) => text.split(','))])
  .default([]);

export const absolutePattern = (pattern: string): string => pattern.trim().replace(/^(?![/*])/, '/');

/** In a pattern for topics, * stands for any text. */
export function matchesPattern(pattern: string, topic: string): boolean {
  const parts = absolutePattern(pattern).split(/\*+/);
  return new RegExp(`^${parts.map((part) => part.replace(/\W/g, '\\$&')).join('.*')}$`).test(topic);
}
