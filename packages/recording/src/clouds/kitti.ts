import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nearestRotation, NO_ROTATION, vec3At } from '@rigcal/geometry';
import { fromNanoseconds, InputError, readText, toPoseMessage, toVector3 } from '@rigcal/messages';
import { filesIn, fileTopic, type FileTopic } from './file-topic';
import { stampsInList } from './timestamps';

export const KITTI_LIDAR = 'velodyne';
const KITTI_IMU = 'oxts';

/** Where an OXTS record has ax, ay, az and wx, wy, wz: along and about the vehicle's axes, in SI units. */
const FORCE = 11;
const RATE = 17;

function numbersIn(text: string | undefined, least: number, path: string): number[] {
  const values = (text ?? '').trim().split(/\s+/).map(Number);
  if (values.length < least || !values.every(Number.isFinite))
    throw new InputError(`${path}: expected ${least} numbers`);
  return values;
}

async function oxtsTopic(folder: string): Promise<FileTopic> {
  const files = await filesIn(join(folder, 'data'), (name) => name.endsWith('.txt'));
  const stamps = await stampsInList(join(folder, 'timestamps.txt'), files);
  const unknown = new Float64Array(9);
  const [x, y, z, w] = NO_ROTATION;
  return fileTopic({ name: '/oxts/imu', type: 'sensor_msgs/msg/Imu' }, files, stamps, async (file, stamp) => {
    const values = numbersIn(await readText(file), RATE + 3, file);
    return {
      header: { stamp: fromNanoseconds(stamp), frame_id: KITTI_IMU },
      orientation: { x, y, z, w },
      orientation_covariance: unknown.with(0, -1),
      angular_velocity: toVector3(vec3At(values, RATE)),
      angular_velocity_covariance: unknown,
      linear_acceleration: toVector3(vec3At(values, FORCE)),
      linear_acceleration_covariance: unknown,
    };
  });
}

const mountTopic = (path: string, start: bigint): FileTopic =>
  fileTopic({ name: '/tf_static', type: 'tf2_msgs/msg/TFMessage' }, [path], [start], async () => {
    const text = await readText(path);
    const { position: translation, orientation: rotation } = toPoseMessage({
      translation: vec3At(numbersIn(/^T:(.*)/m.exec(text)?.[1], 3, `${path}: after "T:"`)),
      rotation: nearestRotation(numbersIn(/^R:(.*)/m.exec(text)?.[1], 9, `${path}: after "R:"`)),
    });
    const header = { stamp: fromNanoseconds(start), frame_id: KITTI_LIDAR };
    return { transforms: [{ header, child_frame_id: KITTI_IMU, transform: { translation, rotation } }] };
  });

/** The IMU of a drive, and its mount, which KITTI keeps in the folder of the day. */
export async function kittiImu(drive: string, start: bigint): Promise<FileTopic[]> {
  if (!existsSync(join(drive, 'oxts', 'data'))) return [];
  const mount = ['.', '..'].map((up) => join(drive, up, 'calib_imu_to_velo.txt')).find(existsSync);
  return [await oxtsTopic(join(drive, 'oxts')), ...(mount ? [mountTopic(mount, start)] : [])];
}
