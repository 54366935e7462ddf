export * from './backend';
export * from './capture';
export * from './parameters';
export * from './sensor-result';
