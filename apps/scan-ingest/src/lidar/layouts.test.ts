import { expect, it } from '@jest/globals';
import { scramble } from '@rigcal/geometry';
import { at, cloudOf } from '@rigcal/recording/testing';
import { dome, LAYOUTS, placed, rosette, simulate, spinning } from '@rigcal/sim';
import { ingest } from '../testing/ingest';

const record = (driver, pattern, more = {}) =>
  simulate({
    ...{ seed: 1, duration: 0.65, scene: { kind: 'yard' }, motion: { kind: 'handheld' } },
    sensors: [{ kind: 'lidar', frame: 'lidar', mount: placed([0, 0, 0]), driver, pattern, dropouts: 0.05, ...more }],
  });

/** The largest error of a return's time. Each is found again by its coordinates. */
function timeError(scan, truth) {
  const returns = ({ points, beams }) =>
    Array.from(beams, (beam, i) => [points.slice(4 * i, 4 * i + 3).join(), points[4 * i + 3]]);
  const trueTimes = new Map(returns(truth));
  const lead = Number(scan.stamp - truth.stamp) / 1e9;
  return Math.max(
    ...returns(scan).map(([place, time]) => (time < 0 ? NaN : Math.abs(lead + time - trueTimes.get(place)))),
  );
}

const hasTimes = (driver) => LAYOUTS[driver].fields.some(([, , , meaning]) => meaning.includes('seconds'));
const byNumber = (a, b) => a - b;

it.each(Object.keys(LAYOUTS))('gives every return of the layout %s its true time and beam', async (driver) => {
  const simulation = record(driver, driver.startsWith('livox') ? dome(600) : spinning(8, 360));
  const sensors = driver === 'robosense-end-stamped' ? { lidar: { stamp_at: 'end' } } : {};
  const { scans, rig } = await ingest([...simulation.messages()], { sensors });
  const truths = [...simulation.scans('lidar')];
  expect(rig.sensors[0].timing).toBe(hasTimes(driver) ? 'measured' : 'inferred');
  expect(scans('lidar').map(({ beams }) => beams.toSorted(byNumber).join())).toEqual(
    truths.map(({ beams }) => beams.toSorted(byNumber).join()),
  );
  // Inferred times are true to within one firing.
  expect(timeError(scans('lidar')[2], truths[2])).toBeLessThan(hasTimes(driver) ? 1e-6 : 3e-4);
});

it('gives the returns in one order, whether beams are rows or columns', async () => {
  const places = async (driver) => {
    const { scans } = await ingest([...record(driver, spinning(8, 90)).messages()]);
    return scans('lidar')[0]
      .points.filter((_, k) => k % 4 < 3)
      .join();
  };
  expect(await places('ouster')).toBe(await places('velodyne'));
});

it.each([
  ['a flat cloud with zeros', 'velodyne-flat', spinning(8, 360), {}],
  ['a flat cloud whose missing returns are left out', 'nebula', spinning(8, 360), {}],
  ['a LiDAR that turns at 20 Hz', 'ouster', spinning(8, 360), { rate: 20 }],
  ['a LiDAR that loses scans', 'ouster', spinning(8, 360), { rate: 20, lostScans: 0.2 }],
  ['a rosette', 'livox', rosette(2000), {}],
])('infers the times of %s from the order of firing', async (_, driver, pattern, more) => {
  const simulation = record(driver, pattern, more);
  const lidar = { time_field: 'none', beam_field: 'none', stamp_at: driver === 'velodyne-flat' ? 'end' : 'start' };
  const { scans } = await ingest([...simulation.messages()], { sensors: { lidar }, max_points: 2500 });
  expect(timeError(scans('lidar')[2], [...simulation.scans('lidar')][2])).toBeLessThan(4e-4);
});

/** Clouds of one point for each [azimuth, elevation], in degrees. */
function cloudsOf(directions, more = {}, period = 0.1) {
  const [azimuths, elevations] = [0, 1].map((k) => directions.map((direction) => (direction[k] * Math.PI) / 180));
  const columns = { x: azimuths.map(Math.cos), y: azimuths.map(Math.sin), z: elevations.map(Math.tan), ...more };
  return [0, 1, 2].map((k) => ({
    topic: '/points',
    type: 'sensor_msgs/msg/PointCloud2',
    message: cloudOf(columns, at(k * period)),
  }));
}

const grid = (outer, inner, direction) =>
  Array.from({ length: outer * inner }, (_, k) => direction(Math.floor(k / inner), k % inner));
const timesOf = async (messages, lidar = {}) =>
  (await ingest(messages, { sensors: { lidar } })).scans('lidar')[1].points.filter((_, k) => k % 4 === 3);
const milliseconds = (times, ...indices) => indices.map((index) => Math.round(1000 * times[index]));

it('times rings that are stored one after another from where they begin', async () => {
  const times = await timesOf(cloudsOf(grid(16, 100, (ring, k) => [70 - 3.6 * k - 0.01 * ring, ring])));
  expect(milliseconds(times, 0, 25, 99, 300, 375)).toEqual([0, 25, 99, 0, 75]);
});

it("knows that KITTI's rings are stored against the way they were swept", async () => {
  const times = await timesOf(cloudsOf(grid(64, 100, (ring, k) => [3.6 * k, 2 - 0.4 * ring])));
  expect(milliseconds(times, 0, 25, 49, 51, 175)).toEqual([50, 25, 1, 99, 75]);
});

it('gives a sector only its share of a turn, and a throttled topic one turn', async () => {
  const times = await timesOf(
    cloudsOf(
      grid(180, 8, (k, ring) => [90 - k, ring]),
      {},
      1,
    ),
  );
  expect(milliseconds(times, 0, 8 * 90, 8 * 179)).toEqual([0, 25, 50]);
});

it('does not trust a time field that restarts with each packet', async () => {
  const turn = grid(360, 16, (k, ring) => [-k, 2 * ring]);
  const times = await timesOf(cloudsOf(turn, { time: turn.map((_, k) => (k % 384) * 3e-6) }));
  expect(milliseconds(times, 16 * 90, 16 * 270)).toEqual([25, 75]);
});

const shuffled = grid(50, 50, (a, b) => [360 * scramble(50 * a + b), 30 * scramble(7 + a * b)]);

it.each([
  ['points in no order', cloudsOf(shuffled), {}],
  ['points sorted by height', cloudsOf(grid(40, 60, (level, k) => [(level % 2 ? 1 : -1) * (k - 30), level])), {}],
  ['a sweep that is said to take no time', cloudsOf(grid(360, 8, (k, ring) => [k, ring])), { sweep_duration: 0 }],
])('takes %s as one instant', async (_, messages, lidar) => {
  const { rig, scans } = await ingest(messages, { sensors: { lidar } });
  expect(rig.sensors[0].timing).toBe('none');
  expect(scans('lidar')[0].points.every((value, k) => k % 4 < 3 || value === 0)).toBe(true);
});

it('times points in no order from the spin and seam it is given', async () => {
  const times = await timesOf(cloudsOf([[100, 0], [-80, 0], ...shuffled]), {
    spin: 'clockwise',
    seam_deg: 190,
    sweep_duration: 0.08,
  });
  expect(milliseconds(times, 0, 1)).toEqual([20, 60]);
});

it('takes the field, unit and origin that it is given', async () => {
  const messages = cloudsOf(
    [
      [0, 0],
      [9, 0],
    ],
    { curvature: [500, 502] },
  );
  const lidar = { time_field: 'curvature', time_unit: 'ms', time_origin: 'other', stamp_at: 'end' };
  const [scan] = (await ingest(messages, { sensors: { lidar } })).scans('lidar');
  expect([scan.stamp, scan.points[7]]).toEqual([at(-0.002), expect.closeTo(0.002, 6)]);
});
