export * from './sensor-schema';
export * from './assemble';
export * from './draft';
export * from './installation';
export * from './outputs';
export * from './result-file';
export * from './result-schema';
export * from './table';
export {
  bareFrame,
  framesIn,
  guessFor,
  guessFromTransforms,
  withoutFixed,
  type Guess,
  type SensorGuess,
} from './guess';
export * from './guess-file';
export * from './rig-schema';
export * from './views';
export { DEFAULT_TOLERANCE, judgeDeployed } from './check/judge-deployed';
export type { CheckVerdict, Deployed } from './check/schema';
export { formatCheck } from './check/wording';
export * from './export/export';
export * from './sources';
export * from './temporary-folder';
export * from './verify';
