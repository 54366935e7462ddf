import { expect, it } from '@jest/globals';
import { lend } from '@rigcal/messages';
import { placed, simulate, spinning } from '@rigcal/sim';
import { onWorker, shared } from '@rigcal/threads/testing';
import { CloudQueue } from './cloud-queue';
import { decodeCloud } from './lidar/decode-cloud';
import { announcement, createIngestion, feed, ingest, sorted } from './testing/ingest';

const lidar = (frame, driver) => ({ kind: 'lidar', frame, driver, pattern: spinning(8, 90), mount: placed([0, 0, 0]) });
const sensors = [lidar('top', 'ouster'), lidar('side', 'velodyne')];
const clouds = [
  ...simulate({ seed: 1, duration: 3, scene: { kind: 'room' }, motion: { kind: 'handheld' }, sensors }).messages(),
];
const textOf = ({ stamp, points, beams }) => `${stamp} ${points} ${beams}`;

it('gives the scans and warnings of plain ingestion, and returns every loan', async () => {
  const messages = clouds.map((each, k) => (k === 40 ? { ...each, message: { ...each.message, width: 1e5 } } : each));
  const [ingestion, queue] = [await createIngestion(), new CloudQueue()];
  const output = ingestion.openBag(announcement(messages));
  let returned = 0;
  for (const { topic, message } of messages) {
    const data = shared(message.data);
    output.push(
      ...(await queue.take(
        ingestion,
        topic,
        lend({ ...message, data }, () => (data.fill(0), returned++)),
      )),
    );
  }
  const queued = sorted([...output, ...(await queue.handOver(ingestion, 0)), ...ingestion.finish()]);
  const plain = await ingest(messages);
  for (const name of ['top', 'side']) expect(queued.scans(name).map(textOf)).toEqual(plain.scans(name).map(textOf));
  expect(queued.notices).toBe(plain.notices);
  expect(queued.notices).toContain('1 of 29 clouds are left out');
  expect(returned).toBe(messages.length);
});

it('decodes a cloud on a worker as on the main thread', async () => {
  const ingestion = await createIngestion();
  ingestion.openBag(announcement(clouds));
  feed(ingestion, clouds);
  const { topic, message } = clouds.at(-1);
  const job = { ...ingestion.sensors.get(topic).lidar.recipe, cloud: { ...message, data: shared(message.data) } };
  expect(textOf(await onWorker('decode-cloud', job))).toBe(textOf(decodeCloud(job)));
});
