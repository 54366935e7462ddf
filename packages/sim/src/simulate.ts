import type { Scan } from '@rigcal/messages';
import { sampleImu, type ImuSample } from './imu';
import { Lidar } from './lidar/lidar';
import { toScan } from './lidar/sweep';
import { chain, type Pose } from './math';
import { streamMessages, type Recorded } from './message-stream';
import { createMotion } from './motion';
import { Random } from './random';
import { Scene } from './scene/scene';
import type { Solid } from './scene/solids';
import { Sensor } from './sensor';
import type { ImuSpec, LidarSpec, RigSpec } from './spec';
import { truthOf, type Truth } from './truth';

/** A recording that is computed only as it is read, and is the same each time. Sensors go by their names in the truth. */
interface Simulation {
  /** Relative to the first sensor. */
  readonly truth: Truth;
  /** The parts of the scene that stand still. */
  readonly solids: readonly Solid[];
  truthFrom(reference: string): Truth;
  /** T_world_sensor at a stamp of that sensor's own clock. The default is the reference. */
  poseAt(stamp: bigint, sensor?: string): Pose;
  scans(lidar: string): Generator<Scan>;
  imuSamples(imu: string): Generator<ImuSample>;
  /** Every message, laid out as its driver would, in the order received. */
  messages(): Generator<Recorded>;
}

/** The scene keeps clear of where the sensors are at this many instants a second. */
const PATH_RATE = 5;

function find<Found extends Sensor>(sensors: readonly Found[], name: string): Found {
  const found = sensors.find((sensor) => sensor.name === name);
  if (!found) throw new Error(`${name} is not one of: ${sensors.map((sensor) => sensor.name).join(', ')}`);
  return found;
}

export function simulate(spec: RigSpec): Simulation {
  const motion = createMotion(spec.motion, new Random(spec.seed, 'motion'));
  const sensors = spec.sensors.map((sensor) => new Sensor(sensor, spec, motion));
  const lidars = sensors.filter((sensor): sensor is Sensor<LidarSpec> => sensor.spec.kind === 'lidar');
  const imus = sensors.filter((sensor): sensor is Sensor<ImuSpec> => sensor.spec.kind === 'imu');
  const path = sensors.flatMap((sensor) =>
    Array.from(
      { length: spec.duration * PATH_RATE + 1 },
      (_, step) => chain(motion(step / PATH_RATE), sensor.spec.mount).translation,
    ),
  );
  const scene = new Scene(spec.scene, path, new Random(spec.seed, 'scene'));
  const toLidar = (sensor: Sensor<LidarSpec>) => new Lidar(sensor, scene);
  return {
    truth: truthOf(sensors, sensors[0]),
    solids: scene.solids,
    truthFrom: (reference) => truthOf(sensors, find(sensors, reference)),
    poseAt(stamp, name = sensors[0].name) {
      const sensor = find(sensors, name);
      return sensor.poseAt(sensor.clock.timeAt(stamp));
    },
    *scans(name) {
      const lidar = toLidar(find(lidars, name));
      for (const start of lidar.starts) yield toScan(lidar.sweep(start));
    },
    imuSamples: (name) => sampleImu(find(imus, name)),
    messages: () => streamMessages(spec, lidars.map(toLidar), imus),
  };
}

/** One sweep from each LiDAR of the rig as it stands still, the reference's first. */
export function snapshot(spec: RigSpec): { readonly truth: Truth; readonly clouds: ReadonlyMap<string, Scan> } {
  const sensors = spec.sensors.filter(({ kind }) => kind === 'lidar');
  const { truth, scans } = simulate({ ...spec, motion: { kind: 'still' }, sensors });
  const names = [truth.reference_frame, ...truth.sensors.map(({ frame }) => frame)];
  return { truth, clouds: new Map(names.map((name) => [name, scans(name).next().value])) };
}
