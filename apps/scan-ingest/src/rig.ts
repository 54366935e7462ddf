import { hint } from '@rigcal/user-yaml';
import { InputError } from '@rigcal/messages';
import type { RigSensor } from '@rigcal/protocol';
import { bareFrame, framesIn, guessFor, type Guess, type Notice } from '@rigcal/report';
import type { Sensor } from './sensor';

/** Views this close are those of like sensors, told apart only by what happens to be around them. */
const SAME_VIEW = 0.95;

export interface GuessSource {
  /** A file's path, or /tf_static. */
  readonly origin: string;
  readonly isFile: boolean;
  readonly guess: Guess;
}

const listOf = (sensors: readonly Sensor[]) =>
  sensors.map(({ name, source }) => `${name} (${source.topic})`).join(', ');

export function namedReference(sensors: readonly Sensor[], wanted: string): Sensor {
  const lidars = sensors.filter(({ lidar }) => lidar);
  const matches = lidars.filter(({ aliases }) => aliases.includes(bareFrame(wanted)));
  const found = matches.length === 1 ? matches[0] : matches.find(({ name }) => name === bareFrame(wanted));
  if (found) return found;
  const fault = matches.length > 1 ? 'is the frame of several LiDARs' : 'is not a LiDAR of this rig';
  throw new InputError(`the reference ${wanted} ${fault}; the LiDARs are ${listOf(lidars)}`);
}

/** Among like views, the one with the most points. */
export function widestView(sensors: readonly Sensor[]): Sensor | undefined {
  const surveyed = sensors.flatMap((sensor) => (sensor.lidar?.survey ? { sensor, ...sensor.lidar.survey } : []));
  const widest = Math.max(...surveyed.map(({ view }) => view));
  const alike = surveyed.filter(({ view }) => view >= SAME_VIEW * widest);
  return alike.sort((a, b) => b.width * b.height - a.width * a.height).at(0)?.sensor;
}

export function refuseUnknownSensors(overridden: readonly string[], sensors: readonly Sensor[]): void {
  const unknown = overridden.find((key) => !sensors.some(({ aliases }) => aliases.includes(key)));
  if (unknown === undefined) return;
  const advice = hint(
    unknown,
    sensors.map(({ name }) => name),
  );
  throw new InputError(`the parameter sensors.${unknown} names no sensor; ${advice}`);
}

export const describeSensor = (sensor: Sensor, reference: Sensor, { guess }: GuessSource): RigSensor => ({
  name: sensor.name,
  kind: sensor.source.kind,
  topic: sensor.source.topic,
  frame_id: bareFrame(sensor.source.frame),
  timing: sensor.lidar?.survey?.timing.kind,
  guess: sensor === reference ? undefined : guessFor(guess, reference.aliases, sensor.aliases),
});

/** Says where each guess came from, and who has none. A file that places no sensor is a mistake. */
export function guessNotices(
  others: readonly RigSensor[],
  reference: string,
  { origin, isFile, guess }: GuessSource,
): Notice[] {
  if (others.length === 0) return [];
  const [placed, unplaced] = [true, false].map((has) =>
    others
      .filter((sensor) => (sensor.guess !== undefined) === has)
      .map(({ name }) => name)
      .join(', '),
  );
  if (!isFile && guess.size === 0)
    return [{ level: 'info', text: 'there is no guess file and no /tf_static, so no first guess is used' }];
  const missing = `${origin}: nothing joins ${unplaced} to ${reference}`;
  if (isFile && !placed)
    throw new InputError(`${missing}; its frames are ${framesIn(guess).slice(0, 20).join(', ') || 'none'}`);
  const notices: Notice[] = [];
  if (placed) notices.push({ level: 'info', text: `the first guess of ${placed} is from ${origin}` });
  if (unplaced)
    notices.push({ level: isFile ? 'warning' : 'info', text: `${missing}, so no first guess is used there` });
  return notices;
}
