export { calibrateImus, type InertialResult, type InertialRig } from './calibrate-imus';
