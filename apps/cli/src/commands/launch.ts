import { InvalidArgumentError, type Command } from 'commander';
import { addProfileOption, collect, notEmpty } from '../options';

interface LaunchOptions {
  readonly echo?: string[];
  readonly record?: string;
  readonly ros?: boolean;
}

function collectAssignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(.+?):=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as name:=value.');
  return { ...earlier, [name]: value };
}

export function registerLaunch(program: Command): void {
  addProfileOption(program.command('launch'))
    .description('run a ROS 2 YAML launch file in this process')
    .argument('<file>', 'a path, or the name of a shipped file such as replay.launch.yaml', notEmpty)
    .argument('[name:=value...]', "the file's arguments", collectAssignment, {})
    .option('--echo <topics>', "print these topics' messages as YAML; separate with commas or repeat", collect)
    .option('--record <file>', 'write what the nodes find to an MCAP file', notEmpty)
    .option('--ros', 'publish on ROS 2, as a live launch always does')
    .action(async (file: string, args: Record<string, string>, { ros, ...outputs }: LaunchOptions) => {
      const [{ isLive }, { loadNodes }, { runNodes }] = await Promise.all([
        import('@rigcal/protocol'),
        import('../launch'),
        import('../run-nodes'),
      ]);
      const nodes = loadNodes(file, args);
      await runNodes(nodes, { ...outputs, ros: ros || nodes.some(isLive) ? [] : undefined });
    });
}
