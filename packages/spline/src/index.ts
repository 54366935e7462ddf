export { calibrateImus, type InertialResult, type InertialRig } from './calibrate-imus';
export { followImus } from './follow-imus';
export { recheckImu } from './recheck-imu';
export { refineLidars, type Refinement } from './refine-lidars';
