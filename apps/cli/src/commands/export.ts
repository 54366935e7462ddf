import { writeFileSync } from 'node:fs';
import type { ExportFormat } from '@rigcal/report';
import { Option, type Command } from 'commander';
import { notEmpty } from '../options';

const FORMATS: Record<ExportFormat, string> = {
  urdf: 'fixed joints',
  'static-tf': 'a ROS 2 YAML launch file of static transform publishers',
  autoware: 'sensor_kit_calibration.yaml',
  'fast-lio': "FAST-LIO's settings, for its main branch (ROS 1)",
  'fast-lio-ros2': 'the same for its ROS2 branch',
  'lio-sam': "LIO-SAM's settings, for its master branch (ROS 1)",
  'lio-sam-ros2': 'the same for its ros2 branch',
  glim: 'entries of config_sensors.json and config_ros.json',
  kalibr: 'a camchain-imucam file, with each LiDAR as a camera',
};

interface Options {
  readonly format: ExportFormat;
  readonly parent?: string;
  readonly tree?: string;
  readonly lidar?: string;
  readonly imu?: string;
  readonly out?: string;
}

async function runExport(path: string, { out, ...options }: Options): Promise<void> {
  const { exportResult, printable, readGuess, readResult, writeOutput, writing } = await import('@rigcal/report');
  const tree = options.tree === undefined ? undefined : await readGuess(options.tree);
  const { text, caveats } = exportResult(await readResult(path), { ...options, tree });
  for (const caveat of caveats) console.error(`note: ${printable(caveat)}`);
  // Where stdout is a file, process.stdout takes a write that a full disk cut short for a whole one.
  if (out === undefined) return writing('stdout', () => writeFileSync(process.stdout.fd, text));
  (await import('../spare-inputs')).spareInputs([out], [path, options.tree]);
  await writeOutput(out, text);
  console.error(`wrote ${out}`);
}

export function registerExport(program: Command): void {
  const described = Object.entries(FORMATS).map(([name, text]) => `  ${name.padEnd(15)}${text}`);
  program
    .command('export')
    .description("print a calibration in another tool's convention")
    .argument('<result>', 'a result.json', notEmpty)
    .addOption(new Option('--format <name>', 'the tool').choices(Object.keys(FORMATS)).makeOptionMandatory())
    .option('--parent <frame>', 'hang the sensors from this frame of the robot (default: the reference)', notEmpty)
    .option('--tree <file>', "a URDF with the robot's frames (default: the recording's /tf_static)", notEmpty)
    .option('--lidar <frame>', 'the LiDAR that an odometry will use (default: the reference)', notEmpty)
    .option('--imu <frame>', 'the IMU, where there are several', notEmpty)
    .option('--out <file>', 'write this file instead of printing', notEmpty)
    .addHelpText('after', ['\nFormats:', ...described].join('\n'))
    .action(runExport);
}
