export * from './nearest';
export * from './validate';
export * from './yaml-file';
