export type * from './compute';
export { CUTOFF_STDS, EVERYWHERE, OUTLIER_COST, NEIGHBOURS } from './constants';
export type { Counters } from './counters';
export * from './open';
export { BAND_WIDTH, PLANE_SUMS } from './plane-residuals';
export type { Plane, PlaneEquations, PlaneObservations, PlaneResiduals } from './plane-residuals';
export { posePath, samplePath, stillPath, type PosePath } from './pose-path';
export { enterStage, Profile, type StageCost } from './profile';
export { MOUNT_UNKNOWNS, noiseOf, SWEEP_UNKNOWNS, totalOf, WEIGHTED_VARIANCE, type MatchSums } from './sums';
