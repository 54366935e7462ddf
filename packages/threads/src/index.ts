export * from './serve';
export * from './threaded';
export * from './worker-file';
