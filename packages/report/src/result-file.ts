import { readFile } from 'node:fs/promises';
import { InputError } from '@rigcal/messages';
import { z } from 'zod';
import { resultSchema, type Result } from './result-schema';

export const serializeResult = (result: Result): string => `${JSON.stringify(result, null, 2)}\n`;

export const parseResult = (json: string): Result => resultSchema.parse(JSON.parse(json));

export async function readResult(path: string): Promise<Result> {
  try {
    return parseResult(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : (error as Error).message;
    throw new InputError(`${path}: cannot be read as a rigcal result: ${cause}`);
  }
}
