export * from './close';
export * from './jacobian';
export * from './random';
