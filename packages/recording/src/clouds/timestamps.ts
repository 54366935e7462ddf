import { basename, extname } from 'node:path';
import { addSeconds, InputError, readText } from '@rigcal/messages';

const stemOf = (path: string): string => basename(path, extname(path));

const withFraction = (seconds: number | string, digits = ''): bigint =>
  BigInt(seconds) * 1_000_000_000n + BigInt(digits.padEnd(9, '0').slice(0, 9));

/** Seconds or nanoseconds since 1970, as tools that unpack a bag name their files. */
function parseEpoch(text: string): bigint | undefined {
  const [, seconds, fraction] = /^(\d{10})\.(\d+)$/.exec(text) ?? /^([1-9]\d{9})(\d{3}|\d{6}|\d{9})$/.exec(text) ?? [];
  return seconds ? withFraction(seconds, fraction) : undefined;
}

/** KITTI raw writes dates, taken here as UTC; KITTI odometry writes seconds. */
function parseTime(text: string): bigint | undefined {
  const [, day, time, fraction] = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.(\d+))?$/.exec(text) ?? [];
  const date = Date.parse(`${day}T${time}Z`);
  if (day && Number.isFinite(date)) return withFraction(date / 1000, fraction);
  return parseEpoch(text) ?? (Math.abs(Number(text)) < 2 ** 32 && text ? addSeconds(0n, Number(text)) : undefined);
}

export function stampsInNames(files: readonly string[]): bigint[] | undefined {
  const stamps = files.map((file) => parseEpoch(stemOf(file)));
  return stamps.every((stamp) => stamp !== undefined) ? stamps : undefined;
}

/** One line for each file. Where some files are absent, the number in a file's name is its line. */
export async function stampsInList(path: string, files: readonly string[]): Promise<bigint[]> {
  const lines = (await readText(path)).trimEnd().split('\n');
  return files.map((file, order) => {
    const line = lines.length === files.length ? order : Number(stemOf(file));
    const text = (lines[line] as string | undefined)?.trim();
    if (text === undefined)
      throw new InputError(`${path}: its ${lines.length} lines give no time for ${basename(file)}`);
    const stamp = parseTime(text);
    if (stamp === undefined) throw new InputError(`${path}: line ${line + 1} is neither seconds nor a date and time`);
    return stamp;
  });
}
