import type { ImuSample } from '@rigcal/estimation';
import type { Vec3 } from '@rigcal/geometry';
import { fromVector3, secondsBetween, toNanoseconds, type Imu } from '@rigcal/messages';
import { sinceLastLeap } from './clock-jump';

export type ImuReading = Pick<Imu, 'header' | 'angular_velocity' | 'linear_acceleration'>;

export class ImuLog {
  private readonly readings: { stamp: bigint; rate: Vec3; force: Vec3 }[] = [];

  add({ header, angular_velocity, linear_acceleration }: ImuReading): void {
    this.readings.push({
      stamp: toNanoseconds(header.stamp),
      rate: fromVector3(angular_velocity),
      force: fromVector3(linear_acceleration),
    });
  }

  get count(): number {
    return this.readings.length;
  }

  /** The instant its times are counted from. */
  get origin(): bigint {
    return this.readings[this.count - 1].stamp;
  }

  data(): ImuSample[] {
    return this.readings
      .slice(sinceLastLeap(this.readings))
      .map(({ stamp, rate, force }) => ({ time: secondsBetween(this.origin, stamp), rate, force }));
  }
}
