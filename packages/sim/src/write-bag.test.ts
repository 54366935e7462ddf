import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { McapStreamReader } from '@mcap/core';
import { encodeCdr } from '@rigcal/messages';
import { simulate, smallRig, writeBag } from '.';

test('a bag holds every message at the time it was received', async () => {
  const spec = { ...smallRig(), duration: 0.4, tfStatic: true };
  const folder = await mkdtemp(join(tmpdir(), 'rigcal-'));
  const truth = await writeBag(spec, join(folder, 'rig.mcap'));
  const reader = new McapStreamReader();
  reader.append(await readFile(join(folder, 'rig.mcap')));
  await rm(folder, { recursive: true });

  const stored = [];
  for (let record; (record = reader.nextRecord());)
    if (record.type === 'Message') stored.push([record.logTime, Buffer.from(record.data).toString('base64')]);
  const rig = simulate(spec);
  expect(truth).toEqual(rig.truth);
  expect(stored).toEqual(
    Array.from(rig.messages(), ({ type, message, receivedNs }) => [
      receivedNs,
      Buffer.from(encodeCdr(type, message)).toString('base64'),
    ]),
  );
});
