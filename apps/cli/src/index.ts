export type { Delivery, Reply, Topic } from '@rigcal/graph';
export { InputError, type MessageTypes, type TypeName } from '@rigcal/messages';
export { estimatesOf, topics, type Heard, type RigEvent } from '@rigcal/protocol';
export { formatTable, readResult, writeResult, type Result, type SensorResult } from '@rigcal/report';
export { launch, openRos, type Launched, type ReplayOptions, type RunOptions } from './launch';
export { replay, type Replay } from './replay';
