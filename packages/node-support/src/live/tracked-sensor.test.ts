import { expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { nudge } from '@rigcal/geometry';
import { axesWith, exampleSensor } from '@rigcal/report/testing';
import { TrackedSensor } from './tracked-sensor';

const withStd = (std, changes = {}) =>
  exampleSensor({ axes: Object.fromEntries(AXES.map((axis) => [axis, { status: 'estimated', std }])), ...changes });
const good = withStd(1e-4);
const turned = (yaw) => ({ T_reference_sensor: nudge(good.T_reference_sensor, [0, 0, 0, 0, 0, yaw]) });

function tracking(...estimates) {
  const tracked = new TrackedSensor(
    { name: 'imu', kind: 'imu' },
    { translation: 0.02, rotation: 0.0035, time: Infinity },
  );
  return { tracked, events: estimates.flatMap((estimate) => tracked.offer(estimate, 50)) };
}

const look = (from, yaw, { std = 3e-4, agreement = 1 } = {}) => ({
  from,
  agreement,
  change: [0, 0, 0, 0, 0, yaw, 0],
  stds: Array(7).fill(std),
});
const watching = (tracked, yaws, options = {}) => yaws.flatMap((yaw, from) => tracked.take(look(from, yaw, options)));

it.each([
  ['with larger stds', withStd(2e-4)],
  [
    'with an axis fewer',
    withStd(1e-5, { verdict: 'partial', axes: axesWith({ z: { status: 'unobservable', std: null } }) }),
  ],
  ['that is inconclusive', withStd(1e-5, { verdict: 'inconclusive' })],
])('keeps its estimate against a later one %s, in either order', (_, worse) => {
  expect([tracking(good, worse), tracking(worse, good)].map(({ tracked }) => tracked.held)).toEqual([good, good]);
});

it('takes only the clock of a worse estimate whose clock has changed', () => {
  const { held } = tracking(good, withStd(2e-4, { time_offset: 100, ...turned(1e-4) })).tracked;
  expect(held).toMatchObject({
    time_offset: 100,
    T_reference_sensor: good.T_reference_sensor,
    axes: { x: { std: 1e-4 }, time: { std: 2e-4 } },
  });
});

it('keeps its clock through a solve that cannot measure it, unless the stamps show that it has changed', () => {
  const parked = withStd(2e-4, {
    verdict: 'partial',
    time_offset: 5,
    axes: axesWith({ time: { status: 'unobservable', std: null } }),
  });
  const { tracked } = tracking(good);
  tracked.offer(parked, 50, 0.3);
  expect(tracked.held).toEqual(good);
  tracked.offer(parked, 50, 3600);
  expect(tracked.held).toMatchObject({
    verdict: 'partial',
    axes: { x: { std: 1e-4 }, time: { status: 'unobservable' } },
  });
});

it('finds from a solve that a saved sensor has moved, and then takes a worse estimate', () => {
  const { tracked } = tracking();
  tracked.restore(good);
  const after = withStd(2e-4, turned(0.01));
  expect(tracked.offer(after, 50)).toEqual([
    { event: 'moved', sensor: 'imu', at: 50, change: { yaw: expect.closeTo(0.01) } },
  ]);
  expect(tracked.held).toMatchObject({ verdict: 'fail', T_reference_sensor: good.T_reference_sensor });
  tracked.offer(withStd(1, { verdict: 'inconclusive' }), 60);
  expect(tracked.held.verdict).toBe('fail');
  tracked.offer(after, 60);
  expect(tracked.held).toEqual({ ...after, moved_at: 50 });
});

it('raises the alarm on the third recheck in a row that shows a move', () => {
  const events = watching(tracking(good).tracked, [0, 0, 0.01, 0.01, 0.01]);
  expect(events).toEqual([{ event: 'moved', sensor: 'imu', at: 2, change: { yaw: 0.01 } }]);
});

it.each([
  ['passes', [0, 0.01, 0.01, 0, 0.01, 0.01], {}],
  ['changes sides', [0.01, -0.01, 0.01, -0.01], {}],
  ['is too small to matter', [0.003, 0.003, 0.003], {}],
  ['is within its noise', [0.01, 0.01, 0.01], { std: 0.005 }],
])('raises no alarm for a change that %s', (_, yaws, options) => {
  expect(watching(tracking(good).tracked, yaws, options)).toEqual([]);
});

it('asks for a solve when nothing fits any more', () => {
  const events = watching(tracking(good).tracked, [0, 0, 0], { agreement: 0.3 });
  expect(events.map(({ event }) => event)).toEqual(['notice', 'unsettled']);
});

it.each([
  [3e-4, [{ event: 'steady', sensor: 'imu', despite: 'side', at: -1 }]],
  [0.005, []],
])('clears the reference only if it would have seen the move: std %d', (std, expected) => {
  const { tracked } = tracking(good);
  tracked.ask({ event: 'moved', sensor: 'side', at: -1, change: { yaw: 0.01 } });
  expect(watching(tracked, [0, 0, 0, 0], { std })).toEqual(expected);
});
