import type { Result } from './result-schema';

/** Where a sensor's data came from, and what the robot calls it. */
export interface SensorSource {
  /** Its name in the result. */
  readonly frame: string;
  readonly kind: 'lidar' | 'imu';
  readonly topic?: string;
  /** Its frame in TF. Of sensors that share a frame_id, the first keeps it and the others go by their names. */
  readonly tfFrame: string;
}

/** The reference, the other LiDARs, then the IMUs. */
export function sourcesOf({ reference_frame, sensors, recorded }: Result): SensorSource[] {
  const ofKind = (wanted: string) => sensors.filter(({ kind }) => kind === wanted);
  const all = [{ frame: reference_frame, kind: 'lidar' as const }, ...ofKind('lidar'), ...ofKind('imu')];
  const found = all.map(({ frame }) => recorded?.sources.find((source) => source.frame === frame));
  return all.map(({ frame, kind }, index) => {
    const { topic, frame_id } = found[index] ?? {};
    const keepsId = found.findIndex((source) => source?.frame_id === frame_id) === index;
    return { frame, kind, topic, tfFrame: (keepsId && frame_id) || frame };
  });
}
