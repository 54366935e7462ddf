export { registerRig } from './register-rig';
export { snapshotData } from './snapshot';
export { viewAround } from './view';
export { recheckLidars } from './recheck-lidars';
export { locateKnock } from './locate-knock';
export { latestMounts } from './latest-mounts';
