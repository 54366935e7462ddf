import { expect, it } from '@jest/globals';
import { ReplayClock } from './replay-clock';

it('holds a message back until it is due, and tells the time no more than every 10 ms', async () => {
  const clock = new ReplayClock(10);
  const began = performance.now();
  const told = [];
  for (const milliseconds of [0n, 5n, 1000n]) told.push(...(await clock.reach(milliseconds * 1_000_000n)));
  expect(performance.now() - began).toBeGreaterThan(95);
  expect(told.map(({ topic, message }) => [topic.name, message.clock.sec])).toEqual([
    ['/clock', 0],
    ['/clock', 1],
  ]);
});
