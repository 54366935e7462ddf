import { poweredOn } from './clock';
import { dome, rosette, spinning } from './lidar/patterns';
import { DEGREE, fromRpy, PI, round, type Pose } from './math';
import { Random } from './random';
import type { ClockSpec, ImuSpec, LidarSpec, MotionSpec, RigSpec } from './spec';

type Model = Pick<LidarSpec, 'pattern' | 'driver'>;

const SPINNING_DRIVERS = ['ouster', 'velodyne', 'hesai', 'robosense-timed', 'nebula', 'nebula-legacy'] as const;

function spinningModel(random: Random): Model {
  const pattern = random.pick([
    spinning(16, 900, -15),
    spinning(32, 512, -22.5),
    spinning(32, 600, -25, 15),
    spinning(64, 512, -22.5),
  ]);
  return { pattern, driver: random.pick(SPINNING_DRIVERS) };
}

const anyModel = (random: Random): Model =>
  random.chance(0.6) ? spinningModel(random) : { pattern: random.pick([dome(), rosette()]), driver: 'livox' };

function randomClock(random: Random): ClockSpec {
  const seconds = random.pick([0.03, 0.03, 0.5, 40]) * random.uniform(-1, 1);
  return {
    offsetNs: random.chance(0.15) ? poweredOn(random.uniform(20, 5000)) : BigInt(round(seconds * 1e9)),
    drift: random.chance(0.3) ? random.uniform(-5e-5, 5e-5) : 0,
    jitter: random.chance(0.25) ? random.uniform(0, 2e-4) : 0,
  };
}

/** The largest offset of a sensor from the rig's centre, along each level axis. */
const REACH = { handheld: 0.3, drone: 0.45, rover: 1.1 };

/** A LiDAR on the ground that stared at the floor or the sky would be no one's rig, so there it tilts by at most 50°. */
function randomMount(random: Random, motion: keyof typeof REACH, tiltLimit?: number): Pose {
  const offset = () => REACH[motion] * random.uniform(-1, 1);
  const tilt = (limit: number) => random.uniform(-limit, limit) * DEGREE;
  return {
    translation: [offset(), offset(), motion === 'rover' ? random.uniform(0, 1) : offset() / 2],
    rotation: tiltLimit
      ? fromRpy(tilt(tiltLimit) + random.pick([0, 0, PI]), tilt(tiltLimit), random.uniform(-PI, PI))
      : random.rotation(),
  };
}

const lidarFaults = (random: Random): Partial<LidarSpec> => ({
  rangeNoise: random.uniform(0.005, 0.025),
  beamBias: random.chance(0.3) ? random.uniform(0, 0.003) : 0,
  dust: random.chance(0.2) ? 0.005 : 0,
  dropouts: random.uniform(0, 0.05),
  lostScans: random.chance(0.2) ? 0.02 : 0,
});

function imuFaults(random: Random, motion: MotionSpec['kind'], duration: number): Partial<ImuSpec> {
  const grade = random.uniform(0.5, 2);
  const scaleError = random.chance(0.3) ? 0.002 : 0;
  const vibration = motion === 'drone' ? random.uniform(0.3, 1.5) : 0;
  const gapAt = random.uniform(2, duration - 2);
  return {
    rate: random.pick([100, 200, 200, 400]),
    gyro: { noise: 1.5e-4 * grade, scaleError, vibration: vibration / 50 },
    accelerometer: { noise: 1.2e-3 * grade, scaleError, vibration },
    gaps: random.chance(0.2) ? [[gapAt, gapAt + random.uniform(0.05, 0.4)]] : [],
    ...random.pick<Partial<ImuSpec>>([{}, {}, { forceUnit: 'g' }, { forceUnit: 'g', rateUnit: 'deg/s' }]),
  };
}

/** Two or three LiDARs and an IMU, varied in scene, motion, mounts, clocks and faults. The reference spins. */
export function randomRig(seed: number): RigSpec {
  const random = new Random(seed, 'rig');
  const duration = round(random.uniform(15, 25));
  const kind = random.pick(['handheld', 'handheld', 'drone', 'rover'] as const);
  const lidars = Array.from({ length: random.pick([2, 2, 3]) }, (_, index): LidarSpec => ({
    kind: 'lidar',
    frame: `lidar_${index}`,
    ...(index === 0 ? spinningModel(random) : anyModel(random)),
    ...lidarFaults(random),
    mount: randomMount(random, kind, index === 0 ? 25 : kind === 'rover' ? 50 : undefined),
    clock: index === 0 ? {} : randomClock(random),
  }));
  const imu: ImuSpec = {
    kind: 'imu',
    frame: 'imu_link',
    ...imuFaults(random, kind, duration),
    mount: randomMount(random, kind),
    clock: randomClock(random),
  };
  return {
    seed,
    duration,
    scene: { kind: random.pick(['room', 'warehouse', 'yard'] as const), walkers: random.pick([0, 0, 2, 4]) },
    motion: { kind, rest: random.pick([0, 0, 1, 2]), pace: random.uniform(0.7, 1) },
    sensors: [...lidars, imu],
    body: kind === 'rover' ? [{ centre: [0, 0, -0.25], half: [0.8, 0.5, 0.15] }] : undefined,
  };
}
