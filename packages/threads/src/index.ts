export * from './threaded';
