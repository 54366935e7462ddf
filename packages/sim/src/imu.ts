import { fromNanoseconds, toVector3, type Imu } from '@rigcal/messages';
import { angularRate, GRAVITY, secondDerivative } from './kinematics';
import { DEGREE, minus, PI, plus, sin, sqrt, times, turn, undo, vec3, type Vec3 } from './math';
import type { Random } from './random';
import type { Sensor } from './sensor';
import type { ImuSpec, TriadSpec } from './spec';

/** One reading in SI units and the IMU's frame, with the biases that it holds. */
export interface ImuSample {
  /** On the IMU's clock, in nanoseconds. */
  readonly stamp: bigint;
  /** True seconds from the start of the recording. */
  readonly time: number;
  readonly gyro: Vec3;
  readonly accelerometer: Vec3;
  readonly gyroBias: Vec3;
  readonly accelerometerBias: Vec3;
}

const MEMS_GYRO = { noise: 1.5e-4, bias: 4e-3, walk: 2e-5 };
const MEMS_ACCELEROMETER = { noise: 1.2e-3, bias: 0.04, walk: 2e-4 };
const STANDARD_GRAVITY = 9.80665;

/** Returns a function that spoils successive true values as three real channels would. */
function createTriad(spec: TriadSpec, rate: number, rotorHertz: number, random: Random) {
  const { noise = 0, walk = 0, scaleError = 0, vibration = 0 } = spec;
  const scale = random.normal3(scaleError);
  const phase = vec3(() => random.uniform(0, 2 * PI));
  let bias = random.normal3(spec.bias ?? 0);
  return (truth: Vec3, time: number) => {
    bias = plus(bias, random.normal3(walk / sqrt(rate)));
    // The rotor's speed wavers, or its tone would alias to a steady one.
    const rotor = 2 * PI * rotorHertz * time + 4 * sin(1.9 * time);
    const steady = vec3((k) => truth[k] * (1 + scale[k]) + bias[k] + vibration * sin(rotor + phase[k]));
    return { reading: plus(steady, random.normal3(noise * sqrt(rate))), bias };
  };
}

export function* sampleImu(sensor: Sensor<ImuSpec>): Generator<ImuSample> {
  const { rate = 200 } = sensor.spec;
  const random = sensor.random('samples');
  const rotorHertz = random.uniform(55, 85);
  const gyros = createTriad({ ...MEMS_GYRO, ...sensor.spec.gyro }, rate, rotorHertz, random);
  const accelerometers = createTriad({ ...MEMS_ACCELEROMETER, ...sensor.spec.accelerometer }, rate, rotorHertz, random);
  for (let tick = random.uniform(); tick < sensor.rig.duration * rate; tick++) {
    const time = tick / rate;
    const trajectory = sensor.trajectoryAround(time);
    const acceleration = secondDerivative((at) => trajectory(at).translation, time);
    const gyro = gyros(angularRate(trajectory, time), time);
    const force = accelerometers(turn(undo(trajectory(time).rotation), minus(acceleration, GRAVITY)), time);
    const stamp = sensor.clock.jitteredStampAt(time, random);
    if (sensor.isSilentAt(time)) continue;
    yield {
      stamp,
      time,
      gyro: gyro.reading,
      accelerometer: force.reading,
      gyroBias: gyro.bias,
      accelerometerBias: force.bias,
    };
  }
}

const UNKNOWN_COVARIANCE = Array<number>(9).fill(0);
const NO_ORIENTATION = UNKNOWN_COVARIANCE.with(0, -1);

export const toImuMessage = (sample: ImuSample, { frame, forceUnit, rateUnit }: ImuSpec): Imu => ({
  header: { stamp: fromNanoseconds(sample.stamp), frame_id: frame },
  orientation: { x: 0, y: 0, z: 0, w: 1 },
  orientation_covariance: NO_ORIENTATION,
  angular_velocity: toVector3(times(sample.gyro, rateUnit === 'deg/s' ? 1 / DEGREE : 1)),
  angular_velocity_covariance: UNKNOWN_COVARIANCE,
  linear_acceleration: toVector3(times(sample.accelerometer, forceUnit === 'g' ? 1 / STANDARD_GRAVITY : 1)),
  linear_acceleration_covariance: UNKNOWN_COVARIANCE,
});
