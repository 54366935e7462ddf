import { expect, test } from '@jest/globals';
import { asPointCloud, secondsBetween, toNanoseconds } from '@rigcal/messages';
import { LAYOUTS, simulate } from '..';
import { lidarRig, returnsOf } from '../testing/rigs';

const GETTERS = { 2: 'getUint8', 4: 'getUint16', 6: 'getUint32', 7: 'getFloat32', 8: 'getFloat64' };

function pointsOf({ data, fields, point_step, width, height }) {
  const view = new DataView(data.buffer);
  const read = (slot, { name, datatype, offset }) => [name, view[GETTERS[datatype]](slot * point_step + offset, true)];
  return Array.from({ length: width * height }, (_, slot) =>
    Object.fromEntries(fields.map((each) => read(slot, each))),
  );
}

const SWEEP = (0.1 * 89) / 90;
const relative = (name, unit) => (point, lead) => point[name] * unit + lead;
const absolute = (name, unit) => (point, _, start) => point[name] * unit - start;

/** point_step, height, the stamp's place in the sweep, what a missing return holds, the beam, and the time. */
const DRIVERS = {
  ouster: [48, 16, 0, NaN, 'ring', relative('t', 1e-9)],
  velodyne: [22, 90, SWEEP, NaN, 'ring', relative('time', 1)],
  'velodyne-flat': [22, 1, SWEEP, 0, 'ring', relative('time', 1)],
  livox: [26, 1, 0, 0, 'line', absolute('timestamp', 1e-9)],
  'livox-custom': [20, 1, 0, 0, 'line', relative('offset_time', 1e-9)],
  'livox-untimed': [18, 1, 0, 0, 'line'],
  hesai: [26, 1, 0, 0, 'ring', absolute('timestamp', 1)],
  robosense: [16, 90, 0, NaN],
  'robosense-end-stamped': [16, 90, SWEEP, NaN],
  'robosense-timed': [26, 90, 0, NaN, 'ring', absolute('timestamp', 1)],
  'robosense-1.3': [32, 90, SWEEP, NaN, 'ring', absolute('timestamp', 1)],
  nebula: [32, 1, 0, undefined, 'channel', relative('time_stamp', 1e-9)],
  'nebula-legacy': [48, 1, 0, undefined, 'ring', absolute('time_stamp', 1)],
  gazebo: [32, 16, 0, Infinity, 'ring'],
  'gazebo-packed': [18, 16, 0, NaN, 'ring'],
};

test.each(Object.keys(LAYOUTS))('the %s layout holds the returns of the in-memory scan', (driver) => {
  const [step, height, lead, missing, beamField, timeOf] = DRIVERS[driver];
  const rig = simulate(lidarRig({ driver, dropouts: 0.1 }));
  const [scan] = rig.scans('lidar');
  const [{ message }] = rig.messages();
  const cloud = asPointCloud(message);
  expect([cloud.point_step, cloud.height, cloud.row_step * cloud.height]).toEqual([step, height, cloud.data.length]);
  expect(secondsBetween(scan.stamp, toNanoseconds(cloud.header.stamp))).toBeCloseTo(lead, 7);

  const expected = new Map(returnsOf(scan).map((each) => [each.point.join(), each]));
  const points = pointsOf(cloud);
  const sourceOf = ({ x, y, z }) => expected.get([x, y, z].join());
  const returns = points.filter(sourceOf);
  expect(new Set(returns.map(sourceOf)).size).toBe(scan.beams.length);
  expect(points.filter((point) => !sourceOf(point)).map(({ x }) => x)).toEqual(
    missing === undefined ? [] : Array(1440 - returns.length).fill(missing),
  );
  if (beamField) expect(returns.filter((point) => point[beamField] !== sourceOf(point).beam)).toEqual([]);
  if (height === 16) expect(points.filter((point, slot) => point.ring !== Math.floor(slot / 90))).toEqual([]);
  const timeError = (point) => Math.abs(timeOf(point, lead, Number(scan.stamp) / 1e9) - sourceOf(point).time);
  if (timeOf) expect(Math.max(...returns.map(timeError))).toBeLessThan(1e-6);
});
