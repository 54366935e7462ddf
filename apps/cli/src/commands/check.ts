import type { Command } from 'commander';
import { addBackendOption, addBagOptions, addOutOption, notEmpty, positive } from '../options';
import type { CheckOptions } from './check-run';

export function registerCheck(program: Command): void {
  const command = program
    .command('check')
    .description('judge the deployed calibration against a recording, axis by axis')
    .argument('<bag>', 'the recording', notEmpty);
  addBackendOption(addOutOption(command))
    .option('--against <file>', "a URDF, a result.json or a guess file (default: the bag's /tf_static)", notEmpty)
    .option('--tolerance-m <m>', 'error in x, y or z that always passes (default: 0.01)', positive)
    .option('--tolerance-deg <deg>', 'error in an angle that always passes (default: 0.2)', positive)
    .option('--tolerance-s <s>', 'error in a time offset that always passes (default: 0.002)', positive)
    .option('--strict', 'exit with 1 when some axis warns or is unchecked');
  addBagOptions(command, 'the LiDAR that the other sensors are placed against');
  command.action(async (bag: string, options: CheckOptions) => {
    const { runCheck } = await import('./check-run');
    await runCheck(bag, options);
  });
}
