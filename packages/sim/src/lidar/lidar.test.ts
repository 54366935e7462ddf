import { expect, test } from '@jest/globals';
import { addSeconds } from '@rigcal/messages';
import { dome, placed, poweredOn, rosette, simulate, spinning } from '..';
import { carry, DEGREE, length } from '../math';
import { lidarRig, returnsOf, rms } from '../testing/rigs';
import { isOnScene } from '../testing/surfaces';

const scansOf = (lidar, rig) => [...simulate(lidarRig(lidar, rig)).scans('lidar')];
const rangesOf = (scan) => returnsOf(scan).map(({ point }) => length(point));

/** The returns of the last scan that lie on no solid, in the sensor's frame. */
function strays(spec) {
  const rig = simulate(spec);
  const scan = [...rig.scans('lidar')].at(-1);
  expect(scan.beams.length).toBeGreaterThan(300);
  return returnsOf(scan)
    .map((each) => ({ ...each, world: carry(rig.poseAt(addSeconds(scan.stamp, each.time)), each.point) }))
    .filter(({ world }) => !isOnScene(rig.solids, world, 2e-4));
}

test.each([
  ['room', 'handheld', rosette(200)],
  ['warehouse', 'drone', dome(300)],
  ['yard', 'rover', spinning(32, 45)],
  ['corridor', 'straight', spinning(128, 12)],
])('returns lie on the %s when placed by the true %s pose of their own time', (scene, motion, pattern) => {
  const clock = { offsetNs: poweredOn(100), drift: 1e-3 };
  expect(strays(lidarRig({ pattern, clock }, { scene: { kind: scene }, motion: { kind: motion } }))).toEqual([]);
});

test('an instantaneous sweep is taken wholly at its stamp', () => {
  expect(returnsOf(scansOf({ instantaneous: true })[0]).every(({ time }) => time === 0)).toBe(true);
  expect(strays(lidarRig({ instantaneous: true }))).toEqual([]);
});

test('returns follow a knocked mount', () => {
  const knock = { at: 1, change: placed([0.02, 0, 0], [0, 3, 0]) };
  const [steady, knocked] = [scansOf(), scansOf({ knock })];
  expect(knocked[0]).toEqual(steady[0]);
  expect(knocked.at(-1)).not.toEqual(steady.at(-1));
  expect(strays(lidarRig({ knock }))).toEqual([]);
});

test("returns from the rig's own body lie on it in the rig's frame", () => {
  const body = [{ centre: [-0.5, 0, 0], half: [0.1, 0.4, 0.6] }];
  const spec = lidarRig({}, { body });
  const found = strays(spec).map(({ point }) => carry(spec.sensors[0].mount, point));
  const solids = body.map((box) => ({ ...box, shape: 'box', rotation: [0, 0, 0, 1] }));
  expect(found.length).toBeGreaterThan(50);
  expect(found.filter((point) => !isOnScene(solids, point, 1e-5))).toEqual([]);
});

test('walkers stand on the floor and move through an otherwise still scene', () => {
  const rig = { scene: { kind: 'room', walkers: 4 }, motion: { kind: 'still' } };
  const heights = strays(lidarRig({}, rig)).map(({ world }) => world[2]);
  expect(heights.length).toBeGreaterThan(5);
  expect(heights.filter((height) => height < 0 || height > 1.75)).toEqual([]);
  const scans = scansOf({}, rig);
  expect(scans[10].points).not.toEqual(scans[0].points);
});

test('range noise has the std asked for', () => {
  const clean = rangesOf(scansOf()[0]);
  const errors = rangesOf(scansOf({ rangeNoise: 0.02 })[0]).map((range, i) => range - clean[i]);
  expect(rms(errors) / 0.02).toBeCloseTo(1, 1);
});

test('each beam keeps its own range bias', () => {
  const [clean, biased] = [scansOf(), scansOf({ beamBias: 0.01 })];
  const errorsIn = (index) => {
    const truth = rangesOf(clean[index]);
    return rangesOf(biased[index]).map((range, i) => range - truth[i]);
  };
  const biases = errorsIn(0).slice(0, 16);
  expect(rms(biases)).toBeGreaterThan(0.005);
  expect(rms(errorsIn(7).map((error, i) => error - biases[clean[7].beams[i]]))).toBeLessThan(1e-5);
});

test('dust, dropouts and lost scans take their share', () => {
  const dusty = strays(lidarRig({ dust: 0.2 })).length / 1440;
  expect(dusty).toBeGreaterThan(0.08);
  expect(dusty).toBeLessThan(0.23);
  expect(scansOf({ dropouts: 0.3 })[0].beams.length / 1440).toBeCloseTo(0.7, 1);
  expect(scansOf({ lostScans: 0.25, pattern: spinning(1, 4), rate: 400 }).length / 800).toBeCloseTo(0.75, 1);
});

test.each([
  ['rosette', rosette(), ([x], range) => x / range > Math.cos(38 * DEGREE)],
  ['dome', dome(), ([, , z], range) => z / range > Math.sin(-7.1 * DEGREE) && z / range < Math.sin(52.1 * DEGREE)],
])('a %s stays within its field of view and does not repeat', (_, pattern, inView) => {
  const [first, second] = simulate(lidarRig({ pattern }, { motion: { kind: 'still' } })).scans('lidar');
  expect(returnsOf(first).filter(({ point }) => !inView(point, length(point)))).toEqual([]);
  expect(second.points.slice(0, 3)).not.toEqual(first.points.slice(0, 3));
});
