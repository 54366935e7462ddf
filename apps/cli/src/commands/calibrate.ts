import type { Command } from 'commander';
import { addBagOptions, addCalibrationOptions, notEmpty } from '../options';
import type { BagOptions, CalibrationOptions, OutputOptions } from '../options';

export function registerCalibrate(program: Command): void {
  const command = program
    .command('calibrate')
    .description('calibrate every LiDAR and IMU in a recording')
    .argument('<bag>', 'the recording', notEmpty);
  addCalibrationOptions(command);
  addBagOptions(command, 'the LiDAR that the other sensors are placed against');
  command.action(async (bag: string, options: BagOptions & CalibrationOptions & OutputOptions) => {
    const [{ calibrateBag }, { finish }] = await Promise.all([import('../replay'), import('../finish')]);
    await finish(await calibrateBag({ ...options, bag }), options);
  });
}
