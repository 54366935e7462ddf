import { median, norm, scale } from '@rigcal/geometry';
import { fromVector3, toNanoseconds, toVector3, type Imu } from '@rigcal/messages';
import type { Overrides } from '../parameters';
import { StampOrder } from '../stamp-order';
import { ChannelHealth } from './channel-health';
import {
  ACCEL_UNITS,
  FASTEST_MEASURABLE,
  GRAVITY,
  GYRO_UNITS,
  GyroUnitJudge,
  inferAccelUnit,
  type GyroUnit,
  type ImuSample,
} from './units';

const SAMPLES_HELD_FOR_ORDER = 64;
/** Enough for a median that one knock does not move. */
const FEWEST_SAMPLES = 50;

export interface ImuUnits {
  readonly gyro: GyroUnit;
  readonly accel: keyof typeof ACCEL_UNITS;
}

type Sample = ImuSample & { readonly message: Imu };

/** A first entry of −1 is a flag and no variance. */
const scaleCovariance = (covariance: ArrayLike<number>, factor: number): ArrayLike<number> =>
  factor === 1 || covariance[0] < 0 ? covariance : Float64Array.from(covariance, (value) => value * factor ** 2);

/** One IMU's messages in SI units. They are held back until their units can be told. */
export class ImuStream {
  units: ImuUnits | undefined;
  readonly health = new ChannelHealth();
  private readonly order = new StampOrder<Sample>(SAMPLES_HELD_FOR_ORDER);
  private readonly judge = new GyroUnitJudge();
  private readonly held: Sample[] = [];
  private gyroUnit: GyroUnit | undefined;
  private gravity = GRAVITY;
  private invalid = 0;
  private tooFast = 0;

  constructor(
    private readonly overrides: Overrides,
    private readonly frame: string,
  ) {
    this.gyroUnit = overrides.gyro_unit;
  }

  push(message: Imu): Imu[] {
    const [rate, force] = [fromVector3(message.angular_velocity), fromVector3(message.linear_acceleration)];
    if (Number.isFinite(norm(rate) + norm(force))) {
      return this.take(this.order.push({ stamp: toNanoseconds(message.header.stamp), rate, force, message }));
    }
    this.invalid++;
    return [];
  }

  finish(): Imu[] {
    const rest = this.take(this.order.finish());
    return this.held.length > 0 ? this.settle(this.gyroUnit ?? this.judge.finish()) : rest;
  }

  warnings(): string[] {
    const { invalid, tooFast, gravity } = this;
    const faults = this.health
      .faults()
      .map(
        ({ channel, fault, value, unit, samples }) =>
          `${channel} is ${fault} at ${value.toPrecision(4)} ${unit} for ${samples} samples`,
      );
    return [
      invalid > 0 && `${invalid} samples are not numbers and are left out`,
      tooFast >= 5 &&
        `${tooFast} samples turn faster than ${FASTEST_MEASURABLE} rad/s: if it reports deg/s, set gyro_unit`,
      Math.abs(gravity / GRAVITY - 1) > 0.3 &&
        `its acceleration averages ${gravity.toFixed(1)} m/s², not gravity's 9.8: record the raw topic, or set accel_unit`,
      ...faults,
      ...this.order.warnings(),
    ].filter((text) => text !== false);
  }

  private take(samples: readonly Sample[]): Imu[] {
    const { units } = this;
    if (units) return samples.map((sample) => this.convert(sample, units));
    return samples.flatMap((sample) => {
      if (this.units) return this.convert(sample, this.units);
      this.held.push(sample);
      this.gyroUnit ??= this.judge.push(sample);
      return this.gyroUnit && this.held.length >= FEWEST_SAMPLES ? this.settle(this.gyroUnit) : [];
    });
  }

  private settle(gyro: GyroUnit): Imu[] {
    const units = (this.units = { gyro, accel: this.overrides.accel_unit ?? inferAccelUnit(this.held) });
    this.gravity = ACCEL_UNITS[units.accel] * median(this.held.map(({ force }) => norm(force)));
    return this.held.splice(0).map((sample) => this.convert(sample, units));
  }

  private convert(sample: Sample, units: ImuUnits): Imu {
    const { stamp, message } = sample;
    const [gyro, accel] = [GYRO_UNITS[units.gyro], ACCEL_UNITS[units.accel]];
    const [rate, force] = [scale(sample.rate, gyro), scale(sample.force, accel)];
    this.health.push({ stamp, rate, force });
    if (norm(rate) > FASTEST_MEASURABLE) this.tooFast++;
    return {
      header: { stamp: message.header.stamp, frame_id: this.frame },
      orientation: message.orientation,
      orientation_covariance: message.orientation_covariance,
      angular_velocity: toVector3(rate),
      angular_velocity_covariance: scaleCovariance(message.angular_velocity_covariance, gyro),
      linear_acceleration: toVector3(force),
      linear_acceleration_covariance: scaleCovariance(message.linear_acceleration_covariance, accel),
    };
  }
}
