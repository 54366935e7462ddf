import { readFileSync, rmSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { AXES } from '@rigcal/evidence';
import { toRpy } from '@rigcal/geometry';
import { errorsOf, placed, poweredOn, rosette, spinning, writeBag } from '@rigcal/sim';
import { createWorkspace } from './testing/workspace';

const { path, rigcal, write } = createWorkspace();

const lidar = (frame, mount, changes = {}) => ({
  kind: 'lidar',
  frame,
  pattern: spinning(16, 300, -22),
  mount,
  ...changes,
});
const narrow = (frame, mount) => lidar(frame, mount, { pattern: rosette(), driver: 'livox' });
const top = (changes = {}) => lidar('top', placed([0, 0, 0.3]), { pattern: spinning(24, 300, -22), ...changes });
const side = (changes = {}) =>
  lidar('side', placed([0.3, 0.25, 0.1], [10, 25, 70]), { clock: { offsetNs: -8_000_000n }, ...changes });
const imu = (changes = {}) => ({
  kind: 'imu',
  frame: 'imu',
  mount: placed([0.1, -0.2, 0.05], [170, 10, 60]),
  clock: { offsetNs: 12_000_000n },
  ...changes,
});
const knock = (at, rpy) => ({ knock: { at, change: placed([0, 0, 0], rpy) } });

/** Calibrates a simulated rig, and requires of every axis that is called estimated that it is within four stds. */
async function calibrate(scene, motion, duration, sensors, ...options) {
  const truth = await writeBag(
    { seed: 1, duration, scene: { kind: scene }, motion: { kind: motion }, sensors },
    path('rig.mcap'),
  );
  rmSync(path('out'), { recursive: true, force: true });
  const { status } = rigcal(
    'calibrate',
    'rig.mcap',
    '--out',
    'out',
    '--reference',
    'top',
    '--backend',
    'cpu',
    ...options,
  );
  const found = { status };
  for (const sensor of JSON.parse(readFileSync(path('out', 'result.json'), 'utf8')).sensors) {
    const errors = errorsOf(
      sensor,
      truth.sensors.find(({ frame }) => frame === sensor.frame),
    );
    const having = (wanted) => AXES.filter((axis) => sensor.axes[axis].status === wanted);
    for (const axis of having('estimated'))
      expect(Math.abs(errors[AXES.indexOf(axis)])).toBeLessThan(4 * sensor.axes[axis].std);
    found[sensor.frame] = { ...sensor, unobservable: having('unobservable'), fixed: having('fixed') };
  }
  return found;
}

const guessOf = (frame, { translation, rotation }, more = {}) => {
  write('guess.yaml', JSON.stringify({ [frame]: { xyz: translation, rpy: toRpy(rotation), ...more } }));
  return ['--guess', 'guess.yaml'];
};

it("starts from nothing with metres of offset and clocks decades apart, and names a rover's IMU height unobservable", async () => {
  const far = side({ mount: placed([2.8, -1.1, 1.6], [170, 20, -100]), clock: { offsetNs: poweredOn(300) } });
  const found = await calibrate('yard', 'rover', 14, [top(), far, imu({ clock: { offsetNs: 37_000_000_000n } })]);
  expect(found).toMatchObject({
    status: 0,
    side: { verdict: 'pass' },
    imu: { verdict: 'partial', unobservable: ['z'] },
  });
  expect(found.imu.reasons).toEqual([expect.stringMatching(/rock the rig/)]);
  expect(found.imu.T_reference_sensor.translation[2]).toBeCloseTo(0, 9);
});

it("holds an axis at the user's value, and ignores a guess that is badly wrong elsewhere", async () => {
  const found = await calibrate(
    'room',
    'rover',
    12,
    [top(), imu()],
    ...guessOf('imu', placed([1.5, 2, -0.25], [0, 90, 0]), { fixed: ['z'] }),
  );
  expect(found.imu).toMatchObject({ verdict: 'pass', fixed: ['z'] });
  expect(found.imu.T_reference_sensor.translation[2]).toBeCloseTo(-0.25, 6);
});

it('works out for each untimed LiDAR whether its sweep takes time', async () => {
  const found = await calibrate('room', 'handheld', 6, [
    top({ driver: 'gazebo', instantaneous: true }),
    side({ driver: 'robosense' }),
  ]);
  expect(found.side.verdict).toBe('pass');
});

it('gives the mount after a knock, of a LiDAR and of an IMU', async () => {
  const found = await calibrate('room', 'handheld', 12, [
    top(),
    side(knock(7, [12, 0, 5])),
    imu(knock(4, [0.6, 0, 0.5])),
  ]);
  expect(found).toMatchObject({ side: { verdict: 'pass' }, imu: { verdict: 'pass' } });
  expect(found.side.moved_before_end).toBeCloseTo(4.5, -0.3);
  expect(found.imu.moved_before_end).toBeCloseTo(7.5, -0.3);
});

it('finds a knock that a short recording could pass off as noise', async () => {
  const found = await calibrate('room', 'handheld', 7, [top(), imu(knock(3, [1, 0.5, 1]))]);
  expect(found.imu.moved_before_end).toBeLessThan(4.2);
});

it('notices which IMU was knocked while the reference was silent, after the stretch it calibrates on', async () => {
  const firm = imu({ frame: 'firm', mount: placed([0.3, 0.3, 0], [20, 80, 0]) });
  const found = await calibrate('room', 'handheld', 16, [
    top({ gaps: [[10.5, 11.5]] }),
    imu(knock(11, [1, 0, 2])),
    firm,
  ]);
  expect(found).toMatchObject({ imu: { moved_before_end: expect.closeTo(4.5, 0) }, firm: { verdict: 'pass' } });
  expect(found.imu.axes.yaw.status).toBe('estimated');
  expect(found.firm.moved_before_end).toBeUndefined();
});

it('calibrates two IMUs through a gap, a rotor and a drifting clock, beside one that gives only noise', async () => {
  const shaken = imu({
    gyro: { vibration: 0.03, scaleError: 0.003 },
    accelerometer: { vibration: 1.5 },
    clock: { drift: 8e-5, jitter: 3e-4 },
  });
  const slow = imu({ frame: 'slow', rate: 50, mount: placed([0.3, 0.3, 0], [20, 80, 0]), gaps: [[3, 4]] });
  const broken = imu({ frame: 'broken', gyro: { noise: 0.3 }, accelerometer: { noise: 3 } });
  const found = await calibrate('room', 'handheld', 9, [top(), shaken, slow, broken]);
  expect(found).toMatchObject({ imu: { verdict: 'pass' }, slow: { verdict: 'pass' }, broken: { unobservable: AXES } });
});

it('chains a LiDAR that sees only another, at a standstill', async () => {
  const wide = lidar('wide', placed([0, 0, 0.2], [5, 0, 30]), { pattern: spinning(64, 512, -25) });
  const found = await calibrate('room', 'still', 1, [
    narrow('top', placed([0.2, 0, 0], [0, 5, 0])),
    wide,
    narrow('rear', placed([-0.3, 0.1, 0], [0, 5, 170])),
    imu(),
  ]);
  expect(found).toMatchObject({
    wide: { unobservable: ['time'] },
    rear: { unobservable: ['time'], evidence: { chained_through: 'wide' } },
    imu: { verdict: 'inconclusive' },
  });
});

it('reports how a loop of three LiDARs closes', async () => {
  const found = await calibrate('room', 'handheld', 4, [
    top(),
    side(),
    lidar('third', placed([-0.2, 0, 0], [60, 0, 200])),
  ]);
  const loops = [found.side, found.third].flatMap(({ evidence }) =>
    evidence.cross_checks.filter(({ by }) => by === 'loop'),
  );
  expect(loops).toHaveLength(1);
  expect(Math.hypot(...loops[0].gap.slice(0, 3))).toBeLessThan(0.005);
});

it('says that two answers fit a bare corridor, and with a guess solves all but the way along it', async () => {
  // At a standstill the same rays repeat, so it takes denser LiDARs for both to cover the floor.
  const rig = [
    'corridor',
    'still',
    2,
    [top({ pattern: spinning(64, 360, -25) }), side({ pattern: spinning(32, 360, -25) })],
  ];
  expect(await calibrate(...rig)).toMatchObject({
    status: 3,
    side: { reasons: [expect.stringMatching(/Two different alignments/)] },
  });
  const found = await calibrate(...rig, ...guessOf('side', placed([0.35, 0.2, -0.15], [12, 22, 73])));
  expect(found.side).toMatchObject({ verdict: 'partial', unobservable: expect.arrayContaining(['x', 'time']) });
  for (const axis of ['z', 'roll', 'pitch', 'yaw']) expect(found.side.axes[axis].status).toBe('estimated');
});

it('gives the mount after a knock at a standstill', async () => {
  const found = await calibrate('room', 'still', 4, [top(), side(knock(2.5, [3, 0, 2]))]);
  expect(found.side).toMatchObject({ unobservable: ['time'], moved_before_end: expect.any(Number) });
});

it('fails a sensor whose fixed axis is wrong, rather than bend the others to it', async () => {
  const wrong = guessOf('imu', placed([0.1, -0.2, -0.25], [170, 10, 60]), { time_offset: 0, fixed: ['time'] });
  const found = await calibrate('room', 'handheld', 8, [top(), imu()], ...wrong);
  expect(found).toMatchObject({
    status: 1,
    imu: { reasons: expect.arrayContaining([expect.stringMatching(/fixed value of time/)]) },
  });
});
