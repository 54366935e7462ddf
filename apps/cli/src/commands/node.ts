import type { Command } from 'commander';

export function registerNode(program: Command): void {
  program
    .command('node')
    .description('run one node on ROS 2, as ros2 run does')
    .argument('<executable>', 'such as scan_ingest; `rigcal parameters` lists them')
    .argument('[--ros-args...]', "ROS 2's remaps, parameters and parameter files")
    .allowUnknownOption()
    .action(async (executable: string) => {
      const [{ readRosArguments }, { NODES }, { runNodes }] = await Promise.all([
        import('@rigcal/graph'),
        import('../nodes'),
        import('../run-nodes'),
      ]);
      // As they were typed: Commander takes "--" for itself.
      const argv = process.argv.slice(process.argv.indexOf(executable, 3) + 1);
      const { node, others } = readRosArguments({ executable, namespace: '/rigcal' }, argv, NODES);
      // Nothing in another process can hold a player back, so it keeps the recording's own pace.
      const pace = executable === 'bag_player' && { rate: 1 };
      await runNodes([{ ...node, parameters: { ...pace, ...node.parameters } }], { ros: others });
    });
}
