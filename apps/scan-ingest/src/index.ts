export { ImuStream } from './imu/imu-stream';
export * from './ingestion';
export { stampPlace, sweepAfterStamp } from './lidar/describe';
export { azimuthOf, elevationOf } from './lidar/directions';
export * from './node';
export * from './parameters';
export * from './sensor';
