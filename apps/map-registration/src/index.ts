export { mapRegistration } from './node';
