import { angularRate, GRAVITY, secondDerivative, type Trajectory } from './kinematics';
import { atan2, cos, fromRotationVector, fromRpy, length, max, minus, PI, product, sin, times, UNTURNED } from './math';
import type { Vec3 } from './math';
import type { Random } from './random';
import type { MotionSpec } from './spec';

type Signal = (time: number) => number;
type Tone = readonly [amplitude: number, hertz: number];

/** A sum of sines near the given tones, at frequencies that share no period. */
function wander(random: Random, ...tones: readonly Tone[]): Signal {
  const sines = tones.map(([amplitude, hertz]) => ({
    amplitude: amplitude * random.uniform(0.75, 1.25),
    rate: 2 * PI * hertz * random.uniform(0.75, 1.25),
    phase: random.uniform(0, 2 * PI),
  }));
  return (time) => {
    let sum = 0;
    for (const { amplitude, rate, phase } of sines) sum += amplitude * sin(rate * time + phase);
    return sum;
  };
}

const RAMP = 1.5;

/** Progress along the path: none during the rest, then gathering speed with no jump in acceleration or jerk. */
function progressOf({ rest = 0, pace = 1 }: MotionSpec): Signal {
  if (rest === 0) return (time) => pace * time;
  return (time) => {
    const u = max(0, (time - rest) / RAMP);
    return pace * RAMP * (u < 1 ? u ** 4 * (u * u - 3 * u + 2.5) : u - 0.5);
  };
}

const HANDHELD_PEAK_RATE = 2;

function handheld(random: Random, progress: Signal): Trajectory {
  const stroll = () => wander(random, [1.1, 0.06], [0.25, 0.27], [0.05, 0.8], [0.004, 1.9]);
  const tilt = () => wander(random, [0.33, 0.17], [0.17, 0.45], [0.035, 1.1], [0.002, 3.5]);
  const [x, y, z] = [stroll(), stroll(), wander(random, [0.2, 0.13], [0.1, 0.4], [0.012, 1.8])];
  const [roll, pitch, yaw] = [tilt(), tilt(), wander(random, [1.4, 0.05], [0.4, 0.23], [0.07, 0.8], [0.002, 3.5])];
  const path =
    (swing: number): Trajectory =>
    (s) => ({
      translation: [x(s), y(s), 1.4 + z(s)],
      rotation: fromRpy(swing * roll(s), swing * pitch(s), swing * yaw(s)),
    });
  const peak = max(...Array.from({ length: 600 }, (_, i) => length(angularRate(path(1), i / 20))));
  const scaled = path(HANDHELD_PEAK_RATE / peak);
  return (time) => scaled(progress(time));
}

/** A multirotor leans so that its thrust gives its acceleration. */
function drone(random: Random, progress: Signal): Trajectory {
  const cruise = () => wander(random, [2.4, 0.07], [0.6, 0.23], [0.07, 0.55]);
  const [x, y, z] = [cruise(), cruise(), wander(random, [0.6, 0.1], [0.15, 0.33])];
  const yaw = wander(random, [1.5, 0.05], [0.4, 0.19]);
  const position = (time: number): Vec3 => {
    const s = progress(time);
    return [x(s), y(s), 2.2 + z(s)];
  };
  return (time) => {
    // A long step, since the IMU differences this attitude twice more.
    const thrust = minus(secondDerivative(position, time, 0.05), GRAVITY);
    const axis: Vec3 = [-thrust[1], thrust[0], 0];
    const sideways = length(axis);
    const lean = sideways === 0 ? UNTURNED : fromRotationVector(times(axis, atan2(sideways, thrust[2]) / sideways));
    return { translation: position(time), rotation: product(lean, fromRpy(0, 0, yaw(progress(time)))) };
  };
}

const DECK_HEIGHT = 0.5;

/** A figure of eight on flat ground, at uneven speed, always facing the way it goes. */
function rover(random: Random, progress: Signal): Trajectory {
  const [long, wide] = [random.uniform(3.5, 5), random.uniform(1.6, 2.3)];
  const [start, lap] = [random.uniform(0, 2 * PI), random.uniform(17, 22)];
  const surge = wander(random, [0.25, 0.14], [0.04, 0.45]);
  return (time) => {
    const s = progress(time);
    const angle = start + (2 * PI * (s + surge(s))) / lap;
    return {
      translation: [long * sin(angle), wide * sin(2 * angle), DECK_HEIGHT],
      rotation: fromRpy(0, 0, atan2(2 * wide * cos(2 * angle), long * cos(angle))),
    };
  };
}

function straight(random: Random, progress: Signal): Trajectory {
  const surge = wander(random, [0.3, 0.12], [0.04, 0.4]);
  return (time) => {
    const s = progress(time);
    return { translation: [s + surge(s), 0, DECK_HEIGHT], rotation: UNTURNED };
  };
}

function still(random: Random): Trajectory {
  const rotation = fromRpy(0, 0, random.uniform(-PI, PI));
  return () => ({ translation: [0, 0, 1], rotation });
}

const MOTIONS = { handheld, drone, rover, straight, still };

/** T_world_rig */
export const createMotion = (spec: MotionSpec, random: Random): Trajectory =>
  MOTIONS[spec.kind](random, progressOf(spec));
