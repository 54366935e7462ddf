import type { NodeContext, Publication } from '@rigcal/graph';
import { announce } from '@rigcal/protocol';
import type { OperatorFunction } from 'rxjs';
import { countedFromNow, sharedBackend } from './backend';
import type { Solve, Task } from './live/solver';
import type { CalibrationParameters } from './parameters';
import { calibrationTopics } from './sensor-result';

/** Solves a whole recording in the node's own process, and publishes all that comes of it. */
export const solveRecording = (
  context: NodeContext<CalibrationParameters>,
  solve: Solve,
): OperatorFunction<Omit<Task, 'parameters'>, Publication> =>
  context.sequentially(async function* (task) {
    const { reference, lidar } = task.capture;
    for await (const output of solve(countedFromNow(await sharedBackend(context)), {
      ...task,
      parameters: context.parameters,
    })) {
      if ('frame' in output) yield* calibrationTopics(output, reference.name, lidar(reference).origin);
      else yield 'event' in output ? announce(output) : output;
    }
  });
