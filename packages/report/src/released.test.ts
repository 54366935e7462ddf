import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from '@jest/globals';
import { exportResult, formatCheck, guessFor, readGuess, readResult, resultContents, verifyResult } from '.';

// What `rigcal check` 0.1.0 wrote for six seconds of the simulator's smallRig.
const path = fileURLToPath(new URL('testing/released/check-0.1.0.json', import.meta.url));
const stored = JSON.parse(readFileSync(path, 'utf8'));

it('opens a result of release 0.1.0 whole', async () => {
  expect(await readResult(path)).toEqual(stored);
});

it('still derives its verdicts from its evidence', async () => {
  expect(verifyResult(await readResult(path))).toEqual([]);
});

it('prints it, exports it, reports on it and takes it as a guess', async () => {
  const result = await readResult(path);
  const { frame, T_reference_sensor, time_offset } = stored.sensors[0];
  expect(formatCheck(result, result.check)).toContain(`Check of /tf_static: ${stored.check.verdict}`);
  expect(exportResult(result, { format: 'urdf' }).text).toContain(T_reference_sensor.translation[0].toFixed(9));
  expect((await resultContents(result, new Map()))['report.html']).toContain('Held-out residuals');
  expect(guessFor(await readGuess(path), stored.reference_frame, frame).time_offset).toBe(time_offset);
});
