export { readCloud } from './clouds/cloud-file';
export * from './mcap-writer';
export * from './hash-files';
export * from './open-recording';
export type { RecordedMessage, RecordedTopic, Recording, Selection } from './recording';
