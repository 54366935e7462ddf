import type { Command } from 'commander';
import { EXIT } from '../exit-status';
import { notEmpty } from '../options';

async function hashRecordings(paths: readonly string[]) {
  const [{ hashFiles }, { describeRecording }] = await Promise.all([
    import('@rigcal/recording'),
    import('../describe-recording'),
  ]);
  const files: string[] = [];
  for (const path of paths) files.push(...(await describeRecording(path)).files);
  return hashFiles(files);
}

async function verify(path: string, recordings: readonly string[]): Promise<void> {
  const { printable, readResult, verifyInputs, verifyResult, VERSION } = await import('@rigcal/report');
  const result = await readResult(path);
  const { inputs, version } = result.provenance;
  if (version !== VERSION)
    console.error(`note: made by rigcal ${printable(version)}, judged by the rules of ${VERSION}`);
  const hashed = recordings.length > 0;
  const faults = [...verifyResult(result), ...(hashed ? verifyInputs(inputs, await hashRecordings(recordings)) : [])];
  const verdicts = [`verdict (${result.verdict})`, ...(result.check ? [`check (${result.check.verdict})`] : [])];
  const findings = [
    'It matches the schema.',
    ...verdicts.map((verdict) => `Its ${verdict} follows from its evidence.`),
    hashed ? 'It was made from the given files.' : 'Its inputs were not compared: no recording was given.',
  ];
  const [word, lines] = faults.length > 0 ? ['rejected', faults] : ['verified', findings];
  console.log([`${path}: ${word}`, ...lines.map((line) => `- ${line}`)].map(printable).join('\n'));
  process.exitCode = faults.length > 0 ? EXIT.fail : EXIT.ok;
}

export function registerVerify(program: Command): void {
  program
    .command('verify')
    .description("recompute a result's verdicts from its stored evidence, and compare its input hashes")
    .argument('<result>', 'a result.json', notEmpty)
    .argument('[bag...]', 'the recording, or the clouds, that it was made from')
    .action(verify);
}
