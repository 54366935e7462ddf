import { DEGREE } from '@rigcal/geometry';
import { InputError } from '@rigcal/messages';
import { topics } from '@rigcal/protocol';
import { DEFAULT_TOLERANCE, framesIn, judgeDeployed, readGuess, treeOf } from '@rigcal/report';
import { describeRecording } from '../describe-recording';
import { finish } from '../finish';
import type { BackendOptions, BagOptions, OutputOptions } from '../options';
import { calibrateBag } from '../replay';
import { deployedIn } from './check-deployed';

export interface CheckOptions extends BackendOptions, BagOptions, OutputOptions {
  readonly against?: string;
  readonly toleranceM?: number;
  readonly toleranceDeg?: number;
  readonly toleranceS?: number;
}

const TF_STATIC = topics.tfStatic.name;

async function requireTfStatic(bag: string): Promise<void> {
  const recording = await describeRecording(bag);
  if (recording.topics.some(({ name }) => name === TF_STATIC)) return;
  throw new InputError(`${bag}: has no ${TF_STATIC}; name the calibration to check with --against`);
}

export async function runCheck(bag: string, options: CheckOptions): Promise<void> {
  const { against = TF_STATIC, toleranceM, toleranceDeg, toleranceS } = options;
  const file = against === TF_STATIC ? undefined : against;
  if (file === undefined) await requireTfStatic(bag);
  const stated = file === undefined ? undefined : await readGuess(file);

  // As a guess it only starts the search and fills in what the data cannot see. It may hold no axis.
  const { result, views } = await calibrateBag({ ...options, bag, guess: file, obeyFixed: false });
  const tree = stated ?? treeOf(result.recorded?.tf_static ?? []);
  const tolerance = {
    translation: toleranceM ?? DEFAULT_TOLERANCE.translation,
    rotation: toleranceDeg === undefined ? DEFAULT_TOLERANCE.rotation : toleranceDeg * DEGREE,
    time: toleranceS ?? DEFAULT_TOLERANCE.time,
  };
  const check = judgeDeployed(result.sensors, deployedIn(tree, result), { against, tolerance });
  await finish({ result: { ...result, check }, views }, options);
  if (check.sensors.some(({ deployed }) => deployed)) return;
  const frames = framesIn(tree).slice(0, 20).join(', ') || 'none';
  throw new InputError(`${against}: joins no sensor to ${result.reference_frame}; its frames are ${frames}`);
}
