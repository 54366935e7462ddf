export * from './events';
export * from './topics';
export * from './views';
export * from './health';
export * from './estimates';
export * from './patterns';
