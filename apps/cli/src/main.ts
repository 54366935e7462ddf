import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { registerAlign } from './commands/align';
import { registerCalibrate } from './commands/calibrate';
import { registerCheck } from './commands/check';
import { registerDemo } from './commands/demo';
import { registerDoctor } from './commands/doctor';
import { registerExport } from './commands/export';
import { registerInfo } from './commands/info';
import { registerLaunch } from './commands/launch';
import { registerNode } from './commands/node';
import { registerOdometry } from './commands/odometry';
import { registerParameters } from './commands/parameters';
import { registerSchema } from './commands/schema';
import { registerVerify } from './commands/verify';
import { EXIT } from './exit-status';

const program = new Command('rigcal')
  .description('Finds where each LiDAR and IMU sits on a robot, and how their clocks differ.')
  .version(createRequire(import.meta.url)('rigcal/package.json').version)
  .exitOverride();

registerCalibrate(program);
registerAlign(program);
registerCheck(program);
registerExport(program);
registerVerify(program);
registerOdometry(program);
registerInfo(program);
registerLaunch(program);
registerNode(program);
registerDemo(program);
registerDoctor(program);
registerParameters(program);
registerSchema(program);

async function explain(error: unknown): Promise<number> {
  // Commander has said its piece already.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  const { name, message } = Object(error) as Error;
  if (name !== 'InputError' && name !== 'StallError') console.error(error);
  else console.error(`error: ${(await import('@rigcal/report')).printable(message)}`);
  return name === 'InputError' ? EXIT.badInput : EXIT.fault;
}

async function abort(error: unknown): Promise<void> {
  const status = await explain(error);
  // Work that a failed graph abandoned may still be running.
  process.stderr.write('', () => process.exit(status));
}

process.stdout.on('error', async (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, closes the pipe.
  if (error.code === 'EPIPE') process.exit();
  await abort((await import('@rigcal/report')).writeFault('stdout', error));
});
// A log that cannot be written is no reason to lose the result.
process.stderr.on('error', () => undefined);
// Node's own status for a crash is 1, which here means that a calibration failed.
process.on('uncaughtException', abort);

program.parseAsync().catch(abort);
