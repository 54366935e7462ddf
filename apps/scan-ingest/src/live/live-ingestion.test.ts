import { expect, it } from '@jest/globals';
import { placed, rosette, simulate, spinning } from '@rigcal/sim';
import { parametersSchema } from '../parameters';
import { createIngestion, sorted } from '../testing/ingest';
import { LiveIngestion } from './live-ingestion';

const sensors = [
  { kind: 'lidar', frame: 'top', pattern: spinning(8, 90, -10), mount: placed([0, 0.1, 0.3]) },
  { kind: 'lidar', frame: 'front', pattern: rosette(200), driver: 'livox', mount: placed([0.4, 0, 0]) },
];
const all = [
  ...simulate({ seed: 1, duration: 8, scene: { kind: 'room' }, motion: { kind: 'handheld' }, sensors }).messages(),
];
const [top, front] = ['/top/points', '/front/points'].map((name) => all.filter(({ topic }) => topic === name));
const renamed = (topic) => front.map((each) => ({ ...each, topic }));

async function listening(parameters = {}) {
  const given = { ...parameters, live: true };
  const live = new LiveIngestion(await createIngestion(given), parametersSchema.parse(given));
  const hear = (messages) =>
    sorted(messages.flatMap(({ topic, message }) => (live.accepts(topic) ? live.take(topic, message) : [])));
  return { live, hear, says: () => live.health()[0].message };
}
const namesIn = ({ rig }) => rig?.sensors.map(({ name }) => name);

it('finds the sensors by listening, also one that joins later, and loses none of their scans', async () => {
  const { hear } = await listening();
  expect(namesIn(hear(top))).toEqual(['top']);
  const later = hear(front);
  expect([namesIn(later), later.scans('front').length]).toEqual([['top', 'front'], front.length - 3]);
});

it('waits for the reference that was named, and says so', async () => {
  const { hear, says } = await listening({ reference: 'front' });
  expect(says()).toMatch(/waiting for a LiDAR/);
  expect(hear(top).rig).toBeUndefined();
  expect(says()).toBe('waiting for the reference front; the LiDARs so far are top');
  expect(hear(front).rig.reference).toBe('front');
});

it('keeps to the reference of the saved calibration', async () => {
  const { live, hear } = await listening();
  live.ingestion.preferred = 'front';
  expect(hear(all).rig.reference).toBe('front');
});

it.each([
  [{}, '/concatenated/pointcloud', ['top']],
  [{}, '/camera/depth/color/points', ['top']],
  [{}, '/other/rigcal/front/points', ['top']],
  [{ include: '*' }, '/points_merged', ['top']],
  [{ include: '/top/*,/points_merged' }, '/points_merged', ['top', 'front']],
  [{ exclude: '/fr*' }, '/front/points', ['top']],
  [{}, '/mapper_lidar/points', ['top', 'front']],
])('with %j and a cloud on %s, adopts %j', async (parameters, topic, names) => {
  const { hear } = await listening(parameters);
  expect(namesIn(hear([...top, ...renamed(topic)]))).toEqual(names);
});

it('takes a single latched cloud for no sensor', async () => {
  const { hear } = await listening();
  expect(namesIn(hear([...renamed('/survey').slice(0, 1), ...top]))).toEqual(['top']);
});

it('counts the scans that never arrived', async () => {
  const { live, hear } = await listening();
  hear(top.filter((_, index) => ![50, 51, 60].includes(index)));
  expect(live.health()[1].values).toEqual({ received: top.length - 3, rate_hz: '10.0', dropped: 0, missing: 3 });
});

it('goes on after a recording has looped', async () => {
  const { hear } = await listening();
  hear(top);
  const again = hear(top);
  expect(again.notices).toMatch(/its clock went back by 7\.\d s/);
  expect(again.scans('top')).toHaveLength(top.length - 3);
});
