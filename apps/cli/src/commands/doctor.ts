import type { Command } from 'commander';

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('say which adapter, backend and ROS were found, and how to fix what is missing')
    .action(async () => {
      const { diagnose } = await import('../doctor/diagnose');
      console.log(await diagnose());
    });
  // What doctor runs in a process of its own.
  program.command('probe-gpu', { hidden: true }).action(async () => {
    const { probeGpu } = await import('../doctor/probe-gpu');
    process.send?.(await probeGpu(), () => process.exit());
  });
}
