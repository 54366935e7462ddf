import { InvalidArgumentError, type Command } from 'commander';
import { collect, notEmpty } from '../options';

function collectAssignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(.+?):=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as name:=value.');
  return { ...earlier, [name]: value };
}

export function registerLaunch(program: Command): void {
  program
    .command('launch')
    .description('run a ROS 2 YAML launch file in this process')
    .argument('<file>', 'a path, or the name of a shipped file such as replay.launch.yaml', notEmpty)
    .argument('[name:=value...]', "the file's arguments", collectAssignment, {})
    .option('--echo <topics>', "print these topics' messages as YAML; separate with commas or repeat", collect)
    .action(async (file: string, args: Record<string, string>, { echo = [] }: { echo?: string[] }) => {
      const { runLaunchFile } = await import('../run-launch-file');
      await runLaunchFile(file, args, echo);
    });
}
