import { expect, it } from '@jest/globals';
import { poseError, scramble } from '@rigcal/geometry';
import { fileWith } from '@rigcal/recording/testing';
import { placed, poweredOn, rosette, simulate, spinning } from '@rigcal/sim';
import { announcement, createIngestion, feed, ingest, sorted } from './testing/ingest';

const narrow = {
  kind: 'lidar',
  frame: 'front',
  pattern: rosette(200),
  driver: 'livox',
  mount: placed([0.4, 0, 0], [0, 10, 0]),
};
const wide = { kind: 'lidar', frame: 'top', pattern: spinning(8, 90, -10), mount: placed([0, 0.1, 0.3], [0, 0, 90]) };
const imu = {
  kind: 'imu',
  frame: 'imu',
  rate: 50,
  mount: placed([0, 0, 0], [180, 0, 0]),
  clock: { offsetNs: poweredOn(9) },
};

const rigOf = (sensors, more = {}) =>
  simulate({ seed: 1, duration: 1.6, scene: { kind: 'room' }, motion: { kind: 'handheld' }, sensors, ...more });
const simulation = rigOf([wide, narrow, imu], { tfStatic: true });
const [transforms, ...data] = simulation.messages();
const namesIn = ({ rig }) => rig.sensors.map(({ name }) => name);
const changed = (topic, change, when = () => true) =>
  data.map((each, k) => (each.topic === topic && when(k) ? { ...each, message: change(each.message) } : each));

it('announces the rig once, before any data, and ends with what it published', async () => {
  const ingestion = await createIngestion();
  const output = [...ingestion.openBag(announcement(data)), ...feed(ingestion, data), ...ingestion.finish()];
  const { events, scans, samples } = sorted(output);
  expect(JSON.parse(output[0].message.data)).toMatchObject({ event: 'rig', reference: 'top' });
  expect(events.map(({ event }) => event).filter((kind) => kind !== 'notice')).toEqual(['rig', 'ingestion_ended']);
  expect(events.at(-1).counts).toEqual({
    top: scans('top').length,
    front: scans('front').length,
    imu: samples('imu').length,
  });
  expect(scans('top').length + scans('front').length + samples('imu').length).toBe(data.length);
});

it('says the same whatever the order between topics', async () => {
  const all = [transforms, ...data];
  const said = async (delayOf) => {
    const late = all.map((each, k) => ({ ...each, due: k + delayOf(each.topic) })).sort((a, b) => a.due - b.due);
    const ingestion = await createIngestion({ max_points: 500 });
    const output = [
      feed(ingestion, late.slice(0, 30)),
      ingestion.openBag(announcement(all)),
      feed(ingestion, late.slice(30)),
      ingestion.finish(),
    ];
    const { events, scans, samples } = sorted(output.flat());
    return JSON.stringify([
      events,
      samples('imu'),
      ...['top', 'front'].flatMap(scans).map(({ stamp, points }) => `${stamp} ${points}`),
    ]);
  };
  const versions = await Promise.all(
    [0, 1, 2, 3, 4].map((seed) => said((topic) => 300 * scramble(seed * topic.length * topic.charCodeAt(2)))),
  );
  expect(new Set(versions).size).toBe(1);
});

it('waits for a late /tf_static, and takes the guess from it in the frame of the reference', async () => {
  const { events } = await ingest([...data, transforms], { reference: 'front' });
  for (const { frame, T_reference_sensor } of simulation.truthFrom('front').sensors) {
    const { guess } = events[0].sensors.find(({ name }) => name === frame);
    expect(Math.hypot(...poseError(guess.T_reference_sensor, T_reference_sensor))).toBeLessThan(1e-9);
  }
});

it('makes up no guess where there is none, and says so', async () => {
  const { rig, notices } = await ingest(data);
  expect(rig.sensors.filter(({ guess }) => guess)).toEqual([]);
  expect(notices).toContain('no first guess is used');
});

it('prefers a guess file to /tf_static, and names the sensors it leaves out', async () => {
  const guess = fileWith('guess.yaml', 'front: { xyz: [9, 0, 0], rpy_deg: [0, 0, 0] }');
  const { rig, notices } = await ingest([transforms, ...data], { guess });
  expect(rig.sensors.map((sensor) => sensor.guess?.T_reference_sensor.translation[0])).toEqual([
    9,
    undefined,
    undefined,
  ]);
  expect(notices).toMatch(/warning: .*guess.yaml: nothing joins imu to top/);
});

it('names by their topics the sensors that share a frame or have none', async () => {
  const livox = [
    { ...narrow, frame: 'livox_frame', topic: '/livox/lidar' },
    { ...imu, frame: 'livox_frame', topic: '/livox/imu' },
  ];
  const others = [
    { ...wide, frame: '', topic: '/bare' },
    { ...wide, frame: '/robot/top', topic: '/top' },
    { ...wide, frame: 'livox_imu', topic: '/x' },
  ];
  const output = await ingest([...rigOf([...livox, ...others]).messages()], { reference: 'livox_frame' });
  expect(namesIn(output)).toEqual(['bare', 'livox_imu_2', 'livox_lidar', 'robot/top', 'livox_imu']);
  expect(output.rig.reference).toBe('livox_lidar');
});

it.each([
  [
    { reference: 'imu' },
    'the reference imu is not a LiDAR of this rig; the LiDARs are front (/front/points), top (/top/points)',
  ],
  [{ sensors: { frnt: { time_unit: 's' } } }, 'sensors.frnt names no sensor; did you mean "front"?'],
  [
    { guess: fileWith('g.yaml', 'left: { xyz: [0, 0, 0], rpy: [0, 0, 0] }') },
    'nothing joins front, imu to top; its frames are left',
  ],
  [{ reference: 'top', sensors: { top: { time_field: 'when' } } }, 'it has no field when, only: x, y, z, intensity, t'],
])('refuses %j', async (parameters, message) => {
  await expect(ingest(data, parameters)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

it('goes on without a sensor whose clouds cannot be read', async () => {
  const { rig, notices } = await ingest(
    changed('/top/points', (cloud) => ({ ...cloud, data: cloud.data.subarray(0, 99) })),
  );
  expect(rig).toMatchObject({ reference: 'front', counts: { top: 0, imu: 80 } });
  expect(notices).toMatch(/warning: top .*clouds are left out: it claims 720 points of 48 bytes but holds 99 bytes/);
});

it('waits for a LiDAR whose first clouds are empty, and then announces its timing', async () => {
  const { events, scans } = await ingest(
    changed(
      '/front/points',
      (cloud) => ({ ...cloud, data: cloud.data.map(() => 0) }),
      (k) => k < 70,
    ),
  );
  expect(events.filter(({ event }) => event === 'rig').map(({ sensors }) => sensors[0].timing)).toEqual([
    undefined,
    'measured',
  ]);
  expect(scans('front').length).toBeGreaterThan(3);
});
