import { poweredOn } from './clock';
import { dome, rosette, spinning } from './lidar/patterns';
import { placed } from './math';
import type { ImuSpec, LidarSpec, PatternSpec, RigSpec } from './spec';

const handheldTrio = (seed: number, duration: number, top: PatternSpec, side: PatternSpec): RigSpec => ({
  seed,
  duration,
  scene: { kind: 'room' },
  motion: { kind: 'handheld' },
  sensors: [
    { kind: 'lidar', frame: 'lidar_top', pattern: top, mount: placed([0, 0, 0.15]) },
    {
      kind: 'lidar',
      frame: 'lidar_side',
      pattern: side,
      driver: 'velodyne',
      mount: placed([0.12, 0.27, -0.05], [-42, 9, 70]),
      clock: { offsetNs: 17_300_000n },
    },
    {
      kind: 'imu',
      frame: 'imu_link',
      mount: placed([-0.14, -0.05, -0.06], [175, -6, -118]),
      clock: { offsetNs: -31_600_000n },
    },
  ],
});

/** Two LiDARs and an IMU, carried about a room for 15 s. */
export const demoRig = (seed = 1): RigSpec => handheldTrio(seed, 15, spinning(32, 512, -25), spinning(16, 720, -15));

/** The demo rig with a sixth of its returns, for tests. */
export const smallRig = (seed = 1): RigSpec => handheldTrio(seed, 8, spinning(16, 360, -25), spinning(16, 180, -15));

const livox = (frame: string, pattern: PatternSpec): LidarSpec => ({
  kind: 'lidar',
  frame,
  topic: '/livox/lidar',
  pattern,
  driver: 'livox',
  mount: placed([0, 0, 0], [0, 10, 0]),
});

const livoxImu = (frame: string, offsetNs: bigint): ImuSpec => ({
  kind: 'imu',
  frame,
  topic: '/livox/imu',
  forceUnit: 'g',
  mount: placed([-0.045, -0.02, 0.035], [-0.3, 10.4, 0.2]),
  clock: { offsetNs },
});

/** Recordings of the sizes that the speed benchmarks time. */
export const WORKLOADS = {
  'avia-6s': (seed = 1): RigSpec => ({
    seed,
    duration: 6,
    scene: { kind: 'room' },
    motion: { kind: 'handheld' },
    sensors: [livox('livox_frame', rosette()), livoxImu('livox_frame', 3_700_000n)],
  }),
  'handheld-30s': (seed = 1): RigSpec => ({
    ...handheldTrio(seed, 30, spinning(32, 1024, -22.5), spinning(16, 1800, -15)),
    motion: { kind: 'handheld', rest: 2 },
  }),
  'mid360-30s': (seed = 1): RigSpec => ({
    seed,
    duration: 30,
    scene: { kind: 'room', walkers: 2 },
    motion: { kind: 'handheld' },
    sensors: [
      { ...livox('livox_frame', dome()), driver: 'livox-custom', rangeNoise: 0.02 },
      livoxImu('imu_link', poweredOn(263.8)),
    ],
  }),
  'dense-60s': (seed = 1): RigSpec => {
    const rig = handheldTrio(seed, 60, spinning(128, 1024, -22.5), spinning(64, 1024, -22.5));
    return {
      ...rig,
      scene: { kind: 'yard', walkers: 4 },
      motion: { kind: 'handheld', rest: 1 },
      sensors: rig.sensors.map((sensor) =>
        sensor.kind === 'imu' ? { ...sensor, rate: 400 } : { ...sensor, driver: 'ouster' },
      ),
    };
  },
};
