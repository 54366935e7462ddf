export { Odometry } from './odometry';
export type { Sweep, SweepMotion } from './sweep';
