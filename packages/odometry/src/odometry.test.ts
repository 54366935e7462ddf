import { describe, expect, it } from '@jest/globals';
import { BACKENDS, cpu } from '@rigcal/compute/testing';
import { compose, DEGREE, expRotation, invert, norm, range, sum, transform, vec3At } from '@rigcal/geometry';
import { driftOf, follow, positionStd, sweepsOf, withPoints } from './testing/follow';

const carried = sweepsOf({});
const driven = sweepsOf({ motion: { kind: 'rover' }, duration: 2 });
const firstFew = (sweep, count) => withPoints(sweep, (_x, _y, _z, index) => index < count);
const changed = (sweeps, indices, change) => sweeps.map((sweep, k) => (indices.includes(k) ? change(sweep) : sweep));
const isFinite = (motions) => !JSON.stringify(motions).includes('null');

describe.each(BACKENDS)('on the $name', ({ compute }) => {
  it('follows a hand-held rig that starts in motion, and gives the same answer again', async () => {
    const motions = await follow(compute, carried);
    expect(motions.map(({ start }) => start)).toEqual(carried.map(({ start }) => start));
    expect(norm(motions[0].pose.translation)).toBeLessThan(1e-9);
    expect(driftOf(motions, carried).distance).toBeLessThan(0.04);
    expect(driftOf(motions, carried).angle).toBeLessThan(0.7 * DEGREE);
    expect(positionStd(motions.at(-1))).toBeLessThan(0.03);
    expect(await follow(compute, carried.slice(0, 4))).toEqual(motions.slice(0, 4));
  });

  it('coasts through empty and tiny sweeps, says so in the covariance, and recovers', async () => {
    const sweeps = changed(driven.slice(0, 10), [4, 5, 6], (sweep) => firstFew(sweep, sweep === driven[5] ? 60 : 0));
    const motions = await follow(compute, sweeps);
    expect(isFinite(motions)).toBe(true);
    expect(positionStd(motions[6])).toBeGreaterThan(3 * positionStd(motions[9]));
    expect(driftOf(motions, sweeps).distance).toBeLessThan(0.04);
  });
});

it.each([0, 3, 200])('starts from the second sweep when the first has %i returns', async (count) => {
  const sweeps = changed(driven.slice(0, 5), [0], (sweep) => firstFew(sweep, count));
  const motions = await follow(cpu, sweeps);
  expect(motions).toHaveLength(5);
  expect(positionStd(motions[0])).toBeGreaterThan(1);
  expect(driftOf(motions, sweeps, 1).distance).toBeLessThan(0.03);
});

it.each([
  ['no sweeps', []],
  ['one sweep', driven.slice(0, 1)],
  ['only empty sweeps', driven.slice(0, 3).map((sweep) => firstFew(sweep, 0))],
  ['one stamp for all', driven.slice(0, 4).map((sweep) => ({ ...sweep, start: 0 }))],
  ['stamps that run backwards', driven.slice(0, 4).map((sweep) => ({ ...sweep, start: -sweep.start }))],
  ['a day between sweeps', driven.slice(0, 4).map((sweep, k) => ({ ...sweep, start: 86400 * k }))],
  ['one point over and over', range(3).map((k) => ({ start: k / 10, points: new Float32Array(400).fill(1) }))],
  [
    'points out in space',
    driven.slice(0, 3).map((s) => ({ ...s, points: s.points.map((v, at) => (at % 4 < 3 ? v * 1e13 : v)) })),
  ],
])('answers each sweep with finite numbers, given %s', async (_, sweeps) => {
  const motions = await follow(cpu, sweeps, true);
  expect(motions).toHaveLength(sweeps.length);
  expect(isFinite(motions)).toBe(true);
});

it('tracks again after a long gap that ends somewhere else', async () => {
  const elsewhere = sweepsOf({ seed: 5, scene: { kind: 'warehouse' }, motion: { kind: 'rover' }, duration: 1 });
  const sweeps = [...driven.slice(0, 4), ...elsewhere.map((sweep) => ({ ...sweep, start: sweep.start + 60 }))];
  expect(driftOf(await follow(cpu, sweeps), sweeps, 7).distance).toBeLessThan(0.05);
});

it('is not spoilt by a gap after which the old map fits in the wrong place', async () => {
  const sweeps = sweepsOf({ duration: 2.4, motion: { kind: 'handheld' } }).map((sweep, index) =>
    index < 8 ? sweep : { ...turned(sweep), start: sweep.start + 1 },
  );
  const { distance, angle } = driftOf(await follow(cpu, sweeps), sweeps, 10);
  expect(distance).toBeLessThan(0.03);
  expect(angle).toBeLessThan(0.01);
});

/** As if the sensor had been turned by 50° about its own axis. */
function turned({ points, truth }) {
  const turn = { translation: [0, 0, 0], rotation: expRotation([0, 0, 0.87]) };
  const seen = range(points.length / 4).flatMap((k) => [
    ...transform(invert(turn), vec3At(points, 4 * k)),
    points[4 * k + 3],
  ]);
  return { points: Float32Array.from(seen), truth: compose(truth, turn) };
}

/** Only the ground that is well clear of anything standing on it. */
function openGround(sweep) {
  const points = range(sweep.points.length / 4).map((k) => vec3At(sweep.points, 4 * k));
  const ground = Math.min(...points.map(([, , z]) => z)) + 0.05;
  const standing = points.filter(([x, y, z]) => z > ground && z < 0 && x * x + y * y < 16);
  const isClear = (x, y) => x * x + y * y < 9 && standing.every((p) => (p[0] - x) ** 2 + (p[1] - y) ** 2 > 0.5);
  return withPoints(sweep, (x, y, z) => z < ground && isClear(x, y));
}

it('coasts ever slower over bare ground, and snaps back when the walls return', async () => {
  const sweeps = changed(driven, range(17).slice(7), openGround);
  const motions = await follow(cpu, sweeps);
  expect(positionStd(motions[16])).toBeGreaterThan(0.2);
  expect(norm(vec3At(motions[16].twist))).toBeLessThan(0.95 * norm(vec3At(motions[6].twist)));
  expect(driftOf(motions, sweeps).distance).toBeLessThan(0.04);
});

it('shows a bare corridor in the covariance, along the corridor only', async () => {
  const sweeps = sweepsOf({ scene: { kind: 'corridor' }, motion: { kind: 'straight' }, duration: 2 });
  const last = (await follow(cpu, sweeps)).at(-1);
  expect(positionStd(last)).toBeGreaterThan(0.2);
  expect(Math.sqrt(last.poseCovariance[14])).toBeLessThan(0.02);
});

it('is not held back by a body that fills much of the view', async () => {
  const body = [{ centre: [-0.6, 0, 0], half: [0.15, 0.6, 0.8] }];
  const sweeps = sweepsOf({ motion: { kind: 'rover' }, duration: 2.5, body });
  expect(norm(transform(sweeps.at(-1).truth, [0, 0, 0]))).toBeGreaterThan(1);
  expect(driftOf(await follow(cpu, sweeps), sweeps).distance).toBeLessThan(0.04);
});

describe.each([
  { motion: { kind: 'handheld', rest: 0.3 }, duration: 1.8 },
  { motion: { kind: 'rover', rest: 0.3 }, duration: 1.8 },
  { motion: { kind: 'rover', pace: 0.3 }, duration: 3, scene: { kind: 'yard' } },
])('where point times are inferred, moving as $motion', (rig) => {
  it.each([false, true])('finds whether the sweeps are instantaneous: %s', async (instantaneous) => {
    const sweeps = sweepsOf(rig, { instantaneous }).map((sweep) => ({
      ...sweep,
      points: sweep.points.map((value, at, { length }) =>
        at % 4 === 3 && instantaneous ? (0.1 * at) / length : value,
      ),
    }));
    const motions = await follow(cpu, sweeps, true);
    expect(motions.map(({ duration }) => duration === 0)).toEqual(sweeps.map(() => instantaneous));
  });
});

it.each([
  [0, 0.8],
  [0.015, 1],
])('places a start better than its own sweep alone does, with stamps off by %f s', async (jitter, share) => {
  const sweeps = carried.map((sweep, k) => ({ ...sweep, start: sweep.start + (k > 1 ? jitter * Math.sin(2 * k) : 0) }));
  const motions = await follow(cpu, sweeps);
  const errorOf = (found) => sum(range(9).map((k) => driftOf(found, sweeps, k + 1, k + 2).angle));
  expect(errorOf(motions)).toBeLessThan(share * errorOf(motions.map((each) => ({ ...each, pose: each.begin }))));
});
