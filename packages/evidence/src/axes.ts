import { DEGREE } from '@rigcal/geometry';

/** The order of every seven-vector and covariance: along and about the reference frame's axes, then the clock. */
export const AXES = ['x', 'y', 'z', 'roll', 'pitch', 'yaw', 'time'] as const;
export type Axis = (typeof AXES)[number];

/** A length, an angle and a duration, in SI units. */
export interface Scales {
  readonly translation: number;
  readonly rotation: number;
  readonly time: number;
}

/** The largest std at which an axis counts as estimated. */
export const DEFAULT_LIMITS: Scales = { translation: 0.015, rotation: 0.15 * DEGREE, time: 0.002 };

export const perAxis = ({ translation, rotation, time }: Scales): number[] => [
  ...Array<number>(3).fill(translation),
  ...Array<number>(3).fill(rotation),
  time,
];
