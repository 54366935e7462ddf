export * from './sensor-schema';
