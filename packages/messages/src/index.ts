export * from './conversions';
export * from './input-error';
export * from './scan';
export type * from './types';
