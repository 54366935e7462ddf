export { calibrateImus } from './calibrate-imus';
export { followImus } from './follow-imus';
export { recheckImu } from './recheck-imu';
export { refineLidars, type Refinement } from './refine-lidars';
