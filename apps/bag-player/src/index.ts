export * from './no-lidar';
export * from './playback';
export * from './player';
