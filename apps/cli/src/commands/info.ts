import type { Command } from 'commander';
import { addBagOptions, notEmpty, type BagOptions } from '../options';

export function registerInfo(program: Command): void {
  const command = program
    .command('info')
    .description('show the sensors in a recording, and what was inferred about each')
    .argument('<bag-or-folder>', 'a recording, or a folder with one cloud file for each scan', notEmpty)
    .option('--json', 'print JSON, with SI units throughout');
  addBagOptions(command, 'the LiDAR that clocks are compared with');
  command.action(async (bag: string, { json, ...options }: BagOptions & { json?: boolean }) => {
    const [{ inspect }, { formatInfo }] = await Promise.all([import('./info-inspect'), import('./info-text')]);
    const info = await inspect(bag, options);
    console.log(json ? JSON.stringify(info, null, 2) : formatInfo(info));
  });
}
