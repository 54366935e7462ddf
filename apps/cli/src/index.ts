export type { Delivery, Topic } from '@rigcal/graph';
export { InputError, type MessageTypes, type TypeName } from '@rigcal/messages';
export { topics, type RigEvent } from '@rigcal/protocol';
export { formatTable, readResult, writeResult, type Result, type SensorResult } from '@rigcal/report';
export { launch, type Launched, type ReplayOptions, type RunOptions } from './launch';
export { replay, type Replay } from './replay';
