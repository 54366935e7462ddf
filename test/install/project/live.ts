import { launch, topics, type Result } from 'rigcal';

const stop = new AbortController();
const run = launch('played.launch.yaml', { bag: process.argv[2] }, { signal: stop.signal });
run.subscribe(topics.result).subscribe(({ data }) => {
  const { verdict }: Result = JSON.parse(data);
  if (verdict !== 'pass' || stop.signal.aborted) return;
  console.log(data);
  stop.abort();
});
await run.finished.catch((error: unknown) => {
  if (!stop.signal.aborted) throw error;
});
