import { enterStage } from '@rigcal/compute';
import { parse } from 'node:path';
import { thinReturns } from '@rigcal/estimation';
import { InputError } from '@rigcal/messages';
import { calibrationParameters, hintFor, limitsOf, openBackend, sensorResult, workRecord } from '@rigcal/node-support';
import { hashFiles, readCloud } from '@rigcal/recording';
import { registerRig, snapshotData } from '@rigcal/registration';
import { assembleResult, guessFor, printable, readGuess, RESULT_FILES, VIEW_POINTS } from '@rigcal/report';
import type { Calibrated } from './finish';
import type { CalibrationOptions, OutputOptions } from './options';
import { claimOutputs } from './spare-inputs';

interface AlignOptions extends CalibrationOptions, OutputOptions {
  /** The cloud file that the others are placed against. */
  readonly reference: string;
  readonly clouds: readonly string[];
}

function frameNames(paths: readonly string[]): string[] {
  const names = paths.map((path) => parse(path).name);
  const repeat = names.findIndex((name, index) => names.indexOf(name) < index);
  if (repeat < 0) return names;
  throw new InputError(
    `${paths[repeat]}: another cloud is also named "${names[repeat]}"; frames are named by their files, so rename one`,
  );
}

async function readSnapshot(path: string) {
  const cloud = await readCloud(path);
  if (cloud.beams.length === 0) throw new InputError(`${path}: holds no valid point`);
  return snapshotData(cloud);
}

/** Calibrates LiDARs from one still cloud each. */
export async function alignClouds(options: AlignOptions): Promise<Calibrated> {
  const paths = [options.reference, ...options.clouds];
  await claimOutputs(options.out, RESULT_FILES, [...paths, options.guess]);
  const [referenceName, ...names] = frameNames(paths);
  const parameters = calibrationParameters.parse({
    backend: options.backend,
    max_translation_std: options.maxTranslationStd,
    max_rotation_std: options.maxRotationStd,
    max_time_std: options.maxTimeStd,
  });
  const [reference, ...snapshots] = await Promise.all(paths.map(readSnapshot));
  const guess = options.guess === undefined ? undefined : await readGuess(options.guess);
  const sensors = names.map((name) => ({
    name,
    kind: 'lidar' as const,
    guess: guess && guessFor(guess, referenceName, name),
  }));
  const notices = sensors
    .filter((sensor) => guess && !sensor.guess)
    .map(({ name }) => ({
      level: 'warning' as const,
      text: `${options.guess} does not join ${name} to ${referenceName}, so it has no guess`,
    }));
  for (const { level, text } of notices) console.error(`${level}: ${printable(text)}`);
  using compute = await openBackend(parameters.backend);
  console.error(`backend: ${compute.backend} (${compute.adapter})`);
  const lidars = sensors.map((sensor, index) => ({
    name: sensor.name,
    data: snapshots[index],
    hint: hintFor(sensor, 0),
  }));
  const [estimates, inputs] = await Promise.all([
    registerRig(compute, { method: 'snapshot', limits: limitsOf(parameters), reference, lidars }),
    hashFiles(paths),
  ]);
  enterStage('results');
  const result = assembleResult({
    reference: referenceName,
    sensors: sensors.map((sensor, index) => sensorResult(sensor, estimates[index], 0)),
    inputs,
    work: [workRecord('map_registration', compute, parameters)],
    notices,
  });
  const views = [{ name: referenceName, data: reference }, ...lidars].map(
    ({ name, data }) => [name, thinReturns(data.returns, VIEW_POINTS).points] as const,
  );
  return { result, views: new Map(views) };
}
