export * from './threaded';
export * from './worker-file';
