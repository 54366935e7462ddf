export { readCloud } from './clouds/cloud-file';
export * from './mcap-writer';
