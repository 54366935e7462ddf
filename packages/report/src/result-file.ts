import { readFile } from 'node:fs/promises';
import { InputError, reading } from '@rigcal/messages';
import { z } from 'zod';
import { resultSchema, type Result } from './result-schema';

export const serializeResult = (result: Result): string => `${JSON.stringify(result, null, 2)}\n`;

export const parseResult = (json: string): Result => resultSchema.parse(JSON.parse(json));

export const readResult = (path: string): Promise<Result> =>
  reading(path, async () => {
    const { data, error } = resultSchema.safeParse(JSON.parse(new TextDecoder().decode(await readFile(path))));
    if (!error) return data;
    const [issue] = error.issues;
    throw new InputError(`is not a rigcal result: ${z.core.toDotPath(issue.path)}: ${issue.message}`);
  });
