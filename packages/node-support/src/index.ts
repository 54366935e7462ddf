export * from './backend';
export * from './capture';
export * from './parameters';
export * from './sensor-result';
export * from './live/calibrate-live';
export type { LiveCalibrator, Trigger } from './live/live-calibration';
export { interrupts } from './live/recent';
export * from './live/solver';
export * from './solve-recording';
