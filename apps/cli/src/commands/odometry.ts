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
    const { prepareOutput, printable, writeOutput } = await import('@rigcal/report');
    await prepareOutput(options.out);
    const { formatTum, trackReference } = await import('../trajectory');
    const { lidar, odometry } = await trackReference({ ...options, bag });
    const path = await writeOutput(options.out, 'trajectory.tum', formatTum(odometry));
    console.log(`wrote ${path}: ${odometry.length} poses of ${printable(lidar)}`);
  });
}
