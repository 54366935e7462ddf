import { expect, it } from '@jest/globals';
import { norm, vec3At } from '@rigcal/geometry';
import { placed, simulate, spinning } from '@rigcal/sim';
import { withoutBody } from './body-mask';
import { trackThrough } from './track';

const HEIGHT = 0.5;
const OPERATOR = { centre: [-0.6, 0, 0], half: [0.15, 0.25, 0.7] };
const DECK = { centre: [0, 0, 0.1], half: [0.9, 0.6, 0.05] };

function lidarOn(kind, body) {
  const lidar = { kind: 'lidar', frame: 'lidar', pattern: spinning(24, 90, -50), mount: placed([0, 0, HEIGHT]) };
  const simulation = simulate({
    seed: 2,
    duration: 5,
    scene: { kind: 'room' },
    motion: { kind },
    sensors: [lidar],
    body,
  });
  const scans = [...simulation.scans('lidar')];
  const fixes = scans.map(({ stamp }) => ({
    time: Number(stamp - scans[0].stamp) / 1e9,
    pose: simulation.poseAt(stamp),
  }));
  const points = Float32Array.from(
    scans.flatMap((scan, k) => Array.from(scan.points, (value, at) => (at % 4 === 3 ? value + fixes[k].time : value))),
  );
  const track = trackThrough(
    fixes.map(({ time }) => time),
    fixes.map(({ pose }) => pose),
  );
  return { returns: { points, beams: new Uint16Array(points.length / 4) }, track };
}

const masking = ({ returns, track }) => ({ returns: withoutBody(returns, track) });
const count = ({ returns: { points, beams } }, holds) => beams.filter((_, k) => holds(vec3At(points, 4 * k))).length;
const isOn = ({ centre, half }, [x, y, z]) =>
  [x, y, z + HEIGHT].every((v, k) => Math.abs(v - centre[k]) < half[k] + 0.05);

it.each([
  ['an operator', 'handheld', OPERATOR],
  ['a mast', 'rover', OPERATOR],
  ['a level deck', 'rover', DECK],
])('removes %s on a %s rig, and keeps the scene', (_, kind, box) => {
  const lidar = lidarOn(kind, [box]);
  const masked = masking(lidar);
  const [onBody, offBody] = [(point) => isOn(box, point), (point) => !isOn(box, point)];
  expect(count(lidar, onBody)).toBeGreaterThan(2000);
  expect(count(masked, onBody)).toBeLessThan(0.02 * count(lidar, onBody));
  expect(count(masked, offBody)).toBeGreaterThan(0.95 * count(lidar, offBody));
});

it('keeps the ground beneath a rover, though it too stays put', () => {
  const lidar = lidarOn('rover', []);
  const isNear = (point) => norm(point) < 2;
  expect(count(lidar, isNear)).toBeGreaterThan(10000);
  expect(count(masking(lidar), isNear)).toBeGreaterThan(0.98 * count(lidar, isNear));
});

it('removes nothing from a rig that stands still', () => {
  const lidar = lidarOn('still', [OPERATOR]);
  expect(masking(lidar).returns).toBe(lidar.returns);
});
