import type { Vec3 } from '@rigcal/geometry';

export interface ImuSample {
  /** Seconds on the IMU's clock, counted from its last sample. */
  readonly time: number;
  readonly rate: Vec3;
  /** Specific force: acceleration less gravity. */
  readonly force: Vec3;
}
