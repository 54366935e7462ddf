import { defineNode } from '@rigcal/graph';
import { followLive } from './live';
import { parametersSchema } from './parameters';
import { followRecording } from './recording';

export const gpuOdometry = defineNode({
  executable: 'gpu_odometry',
  parameters: parametersSchema,
  run: (context) => (context.parameters.live ? followLive(context) : followRecording(context)),
});
