import { dirname } from 'node:path';
import { InputError } from '@rigcal/messages';
import { hint } from '@rigcal/user-yaml';

interface SubstitutionScope {
  /** Where the text stands, for messages. */
  readonly origin: string;
  /** The absolute path of the launch file. */
  readonly file: string;
  readonly packageDirectory: string;
  variable(name: string): string | undefined;
}

/** Arguments are evaluated on demand: an unused default may name a variable that does not exist. */
type Text = () => string;

export function toCondition(text: string, origin: string): boolean {
  const word = text.trim().toLowerCase();
  if (['true', '1', 'false', '0'].includes(word)) return word === 'true' || word === '1';
  throw new InputError(`${origin}: a condition must be true, false, 1 or 0, not "${text}"`);
}

function call(name: string, args: Text[], scope: SubstitutionScope): string {
  const refuse = (cause: string): never => {
    throw new InputError(`${scope.origin}: ${cause}`);
  };
  const [first, second] = args;
  const holds = (text: Text) => toCondition(text(), scope.origin);
  const substitutions: Record<string, [least: number, most: number, perform: Text]> = {
    var: [1, 2, () => scope.variable(first()) ?? second?.() ?? refuse(`no arg or let defines "${first()}"`)],
    env: [1, 2, () => process.env[first()] ?? second?.() ?? refuse(`environment variable ${first()} is not set`)],
    dirname: [0, 0, () => dirname(scope.file)],
    filename: [0, 0, () => scope.file],
    'find-pkg-share': [
      1,
      1,
      () => (first() === 'rigcal' ? scope.packageDirectory : refuse(`package "${first()}" needs ros2 launch`)),
    ],
    not: [1, 1, () => String(!holds(first))],
    and: [2, 2, () => String(args.map(holds).every(Boolean))],
    or: [2, 2, () => String(args.map(holds).some(Boolean))],
  };
  const known = Object.keys(substitutions);
  if (!known.includes(name)) refuse(`substitution "${name}" is not supported; ${hint(name, known)}`);
  const [least, most, perform] = substitutions[name];
  if (args.length < least || args.length > most) refuse(`$(${name}) cannot take ${args.length} argument(s)`);
  return perform();
}

/** Expands `$(name argument ...)` by the grammar of ROS 2's launch frontend. What it inserts is never expanded again. */
export function substitute(template: string, scope: SubstitutionScope): string {
  let at = 0;

  function readUntil(stops: string): Text {
    const parts: (string | Text)[] = [];
    while (at < template.length && !stops.includes(template[at])) {
      if (template.startsWith('$(', at)) parts.push(readCall());
      else {
        if (template[at] === '\\' && at + 1 < template.length) at++;
        parts.push(template[at++]);
      }
    }
    return () => parts.map((part) => (typeof part === 'string' ? part : part())).join('');
  }

  function readWord(): Text {
    if (!`'"`.includes(template[at])) return readUntil(' )');
    const word = readUntil(template[at++]);
    at++;
    return word;
  }

  function readCall(): Text {
    const words: Text[] = [];
    for (at += 2; template[at] !== ')';) {
      if (at >= template.length) throw new InputError(`${scope.origin}: a $( or a quote inside it is never closed`);
      if (template[at] === ' ') at++;
      else words.push(readWord());
    }
    at++;
    const [name = () => '', ...args] = words;
    return () => call(name(), args, scope);
  }

  return readUntil('')();
}
