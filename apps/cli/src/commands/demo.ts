import { InvalidArgumentError, type Command } from 'commander';
import { addBackendOption, notEmpty } from '../options';
import type { DemoOptions } from './demo-run';

function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of at most 15 digits.');
}

export function registerDemo(program: Command): void {
  const command = program
    .command('demo')
    .description('simulate two LiDARs and an IMU, calibrate them with no guess, and compare with the truth')
    .option('--out <dir>', 'folder to save the result and truth.json in', notEmpty)
    .option('--seed <number>', 'picks the room, the motion and the noise', wholeNumber, 1);
  addBackendOption(command).action(async (options: DemoOptions) => {
    const { runDemo } = await import('./demo-run');
    await runDemo(options);
  });
}
