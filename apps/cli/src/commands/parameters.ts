import type { Command } from 'commander';

export function registerParameters(program: Command): void {
  program
    .command('parameters')
    .description("list the nodes' parameters, with their defaults")
    .action(async () => {
      const [{ describeParameters }, { NODES }] = await Promise.all([import('@rigcal/graph'), import('../nodes')]);
      console.log(NODES.map(describeParameters).join('\n\n'));
    });
}
