export * from './axes';
export * from './rig-verdict';
export * from './schema';
