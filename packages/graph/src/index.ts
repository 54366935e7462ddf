export { describeParameters } from './config/describe';
export { hint } from './config/nearest';
export * from './graph';
export * from './in-process';
export { loadLaunchFile } from './launch/launch-file';
export { within } from './names';
export * from './node';
export type * from './transport';
