import { secondsBetween } from '@rigcal/messages';
import type { RigSensor } from '@rigcal/protocol';
import { oneEach, type Capture } from '../capture';
import { ImuLog, type ImuReading } from '../imu-log';
import { LidarLog } from '../lidar-log';
import type { KeptScan } from './recent';

export type KeptReading = ImuReading & { readonly stamp: bigint };
export type Kept = KeptScan | KeptReading;

export interface SensorStretch {
  readonly sensor: RigSensor;
  readonly items: readonly Kept[];
}

/** Some seconds of a live run, as plain data that can go to another process. */
export interface Stretch {
  readonly reference: SensorStretch;
  readonly sensors: readonly SensorStretch[];
}

export function captureOf({ reference, sensors }: Stretch): Capture {
  const lidars = oneEach(() => new LidarLog(Infinity));
  const imus = oneEach(() => new ImuLog());
  for (const { sensor, items } of [reference, ...sensors]) {
    for (const item of items) {
      if ('returns' in item) {
        const log = lidars(sensor.name);
        log.addSampled(item.stamp, item.returns);
        log.addSweep(item.sweep);
        log.addOdometry(item.odometry);
      } else imus(sensor.name).add(item);
    }
  }
  return {
    reference: reference.sensor,
    sensors: sensors.map(({ sensor }) => sensor),
    lidar: ({ name }) => lidars(name),
    imu: ({ name }) => imus(name),
  };
}

/** The reference's last stamp less a sensor's, in seconds. */
export function stampGap({ reference, sensors }: Stretch, name: string): number | undefined {
  const [from, to] = [sensors.find(({ sensor }) => sensor.name === name), reference].map((each) => each?.items.at(-1));
  return from && to && secondsBetween(from.stamp, to.stamp);
}
