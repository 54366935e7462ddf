import type { Command } from 'commander';
import { addCalibrationOptions, notEmpty, type CalibrationOptions, type OutputOptions } from '../options';

export function registerAlign(program: Command): void {
  const command = program
    .command('align')
    .description("calibrate LiDARs from one still cloud each; a frame is named by its file's stem")
    .argument('<reference_cloud>', 'the cloud that the others are placed against', notEmpty)
    .argument('<cloud...>', 'PCD, PLY or KITTI .bin files');
  addCalibrationOptions(command).action(
    async (reference: string, clouds: string[], options: CalibrationOptions & OutputOptions) => {
      const [{ alignClouds }, { finish }] = await Promise.all([import('../align-clouds'), import('../finish')]);
      await finish(await alignClouds({ ...options, reference, clouds }), options);
    },
  );
}
