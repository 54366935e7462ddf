export * from './sensor-schema';
export * from './assemble';
export * from './installation';
export * from './outputs';
export * from './result-file';
export * from './result-schema';
export * from './table';
export { bareFrame, framesIn, guessFor, guessFromTransforms, type Guess, type SensorGuess } from './guess';
export * from './guess-file';
