import type { Profile } from '@rigcal/compute';
import { InvalidArgumentError, Option, type Command } from 'commander';

const BACKENDS = ['auto', 'gpu', 'cpu'] as const;

// No option has a default here: the nodes' parameters hold them, and a parameter file must be able to change them.

export interface BackendOptions {
  readonly backend?: (typeof BACKENDS)[number];
}

/** The largest std at which an axis counts as estimated, in metres, radians and seconds. */
interface LimitOptions {
  readonly maxTranslationStd?: number;
  readonly maxRotationStd?: number;
  readonly maxTimeStd?: number;
}

export interface CalibrationOptions extends BackendOptions, LimitOptions {
  /** A file with a first guess of the mounts. */
  readonly guess?: string;
}

export interface OutputOptions {
  readonly out: string;
  readonly strict?: boolean;
}

export interface BagOptions {
  /** The LiDAR that the other sensors are placed against. */
  readonly reference?: string;
  /** Seconds to skip. */
  readonly start?: number;
  /** Seconds to play. */
  readonly duration?: number;
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  /** A ROS 2 parameter file. The other options override it. */
  readonly params?: string;
}

const numberThatIs = (kind: string, holds: (value: number) => boolean) => (text: string) => {
  const value = Number(text);
  if (text.trim() !== '' && Number.isFinite(value) && holds(value)) return value;
  throw new InvalidArgumentError(`It must be a number ${kind}.`);
};
export const positive = numberThatIs('above zero', (value) => value > 0);
const notNegative = numberThatIs('of zero or more', (value) => value >= 0);

/** Empty text usually comes from a shell variable that was never set. */
export function notEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

export const collect = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map(notEmpty),
];

export function addProfileOption(command: Command): Command {
  let profile: Profile | undefined;
  return command
    .option('--profile', 'print the time and the work of each stage')
    .hook('preAction', async () => {
      if (command.opts().profile) profile = new (await import('@rigcal/compute')).Profile();
    })
    .hook('postAction', async () => {
      const stages = profile?.finish();
      if (stages) console.error((await import('./profile-table')).formatProfile(stages));
    });
}

/** BackendOptions, and --profile: what every command that computes takes. */
export const addBackendOption = (command: Command): Command =>
  addProfileOption(command).addOption(
    new Option('--backend <name>', 'auto, the default, takes a hardware GPU or else the CPU').choices(BACKENDS),
  );

export const addOutOption = (command: Command): Command =>
  command.requiredOption('--out <dir>', 'folder to write into', notEmpty);

/** CalibrationOptions and OutputOptions: what every command that ends in a result takes. */
export const addCalibrationOptions = (command: Command): Command =>
  addBackendOption(addOutOption(command))
    .option('--guess <file>', 'first guess of the mounts: a result.json, or YAML with xyz and rpy per frame', notEmpty)
    .option('--strict', 'exit with 1 when some axis is unobservable')
    .option('--max-translation-std <m>', 'largest std of an estimated x, y or z', positive)
    .option('--max-rotation-std <rad>', 'largest std of an estimated angle', positive)
    .option('--max-time-std <s>', 'largest std of an estimated time offset', positive);

/** BagOptions: what every command that reads a bag takes. */
export const addBagOptions = (command: Command, reference: string): Command =>
  command
    .option('--start <s>', 'seconds to skip at the start of the recording', notNegative)
    .option('--duration <s>', 'seconds to read', positive)
    .option('--include <topics>', 'read only these topics; separate with commas or repeat', collect)
    .option('--exclude <topics>', 'leave these topics out; separate with commas or repeat', collect)
    .option('--reference <frame>', `${reference} (default: the one with the widest view)`, notEmpty)
    .option('--params <file>', 'ROS 2 parameter file for the nodes; options given here override it', notEmpty);
