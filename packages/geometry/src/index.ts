export * from './fit-rotation';
export * from './matrix3';
export * from './pose';
export * from './rotation';
export * from './vector';
export * from './scatter';
export * from './spline';
