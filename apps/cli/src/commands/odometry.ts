import type { Command } from 'commander';
import { addBackendOption, addBagOptions, addOutOption, notEmpty } from '../options';
import type { BackendOptions, BagOptions, OutputOptions } from '../options';

export function registerOdometry(program: Command): void {
  const command = program
    .command('odometry')
    .description("write one LiDAR's trajectory to trajectory.tum")
    .argument('<bag-or-folder>', 'a recording, or a folder with one cloud file for each scan', notEmpty);
  addBackendOption(addOutOption(command));
  addBagOptions(command, 'the LiDAR to follow');
  command.action(async (bag: string, options: BagOptions & BackendOptions & OutputOptions) => {
    const { writeTrajectory } = await import('../trajectory');
    await writeTrajectory({ ...options, bag });
  });
}
