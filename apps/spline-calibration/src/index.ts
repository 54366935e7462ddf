export { splineCalibration } from './node';
