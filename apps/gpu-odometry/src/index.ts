export { gpuOdometry } from './node';
