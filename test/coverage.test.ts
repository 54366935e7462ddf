import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { createWorkspace } from './testing/workspace';

const { path, node } = createWorkspace('bench/accuracy.ts');

// Each rig gives 14 to 21 intervals. True ones miss more than 15% of so many, or any by 5 stds, next to never.
it("holds the truth in about 95% of a few random rigs' intervals", () => {
  const run = node(
    path('dist', 'accuracy.js'),
    '--count',
    '5',
    '--jobs',
    '1',
    '--light',
    '--backend',
    'cpu',
    '--out',
    'trials.json',
  );
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining('held (%)') });
  const sensors = JSON.parse(readFileSync(path('trials.json'), 'utf8')).flatMap((trial) => trial.sensors);
  const stdsOff = sensors.flatMap(({ axes }) => axes.map(({ error, std }) => Math.abs(error) / std));
  const shareWithin = (stds) => stdsOff.filter((off) => off <= stds).length / stdsOff.length;
  expect(stdsOff.length).toBeGreaterThan(55);
  expect(shareWithin(1.96)).toBeGreaterThan(0.85);
  expect(shareWithin(5)).toBe(1);
  // Intervals that were merely wide would hold the truth too.
  expect(shareWithin(0.5)).toBeLessThan(0.7);
});
