import type { Command } from 'commander';

export function registerSchema(program: Command): void {
  program
    .command('schema')
    .description('print the JSON Schema of result.json')
    .action(async () => {
      const { resultJsonSchema } = await import('@rigcal/report');
      console.log(JSON.stringify(resultJsonSchema(), null, 2));
    });
}
