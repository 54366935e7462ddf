export * from './advice';
export * from './axes';
export { joinBlocks, type Block } from './blocks';
export * from './find-move';
export * from './gather';
export * from './judge';
export * from './rig-verdict';
export * from './schema';
export { NEGLIGIBLE_CHANGE } from './thresholds';
