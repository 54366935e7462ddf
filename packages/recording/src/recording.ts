import type { MessageTypes, TypeName } from '@rigcal/messages';

export interface RecordedTopic {
  /** With a leading slash. */
  readonly name: string;
  /** As ROS 2 spells it, whatever recorded it: `sensor_msgs/msg/Imu`. */
  readonly type: string;
  readonly count: number;
}

export interface RecordedMessage {
  readonly topic: string;
  readonly type: string;
  /** When the recorder received it, in nanoseconds. */
  readonly received: bigint;
  /** Reads it as `type`, which is the message's own. Throws if its bytes are damaged. */
  decode<Type extends TypeName>(type: Type): MessageTypes[Type];
  /** Whether its memory is shared with worker threads, and will hold other messages once it is released. */
  readonly isLent: boolean;
  /** Says that it will not be decoded again, nor a cloud's points read. Reading is faster if every message is released. */
  release(): void;
}

export type TopicFilter = (topic: string) => boolean;

export interface Selection {
  /** Asked anew for each block of the file, so a reader can narrow it as it finds what it looks for. */
  readonly wants?: TopicFilter;
  /** Receive times, both included. */
  readonly from?: bigint;
  readonly to?: bigint;
}

export interface Recording {
  /** In words: `MCAP`, `sqlite3`, `ROS 1 bag`, `KITTI raw`, `cloud files`. */
  readonly format: string;
  readonly files: readonly string[];
  readonly topics: readonly RecordedTopic[];
  /** The first and last receive time. */
  readonly start: bigint;
  readonly end: bigint;
  /** What was found missing or damaged. Reading may add more. */
  readonly warnings: ReadonlySet<string>;
  /** In receive order. */
  messages(selection?: Selection): AsyncGenerator<RecordedMessage>;
  close(): Promise<void>;
}

/** A few megabytes of a recording that can be read on their own. */
export interface Block {
  readonly start: bigint;
  readonly end: bigint;
  readonly bytes: number;
  readonly topics: readonly string[];
  read(wants: TopicFilter): Promise<RecordedMessage[]>;
}

/** What one container holds and where. A topic may be listed more than once. */
export interface Contents {
  readonly format: string;
  readonly topics: readonly RecordedTopic[];
  readonly blocks: readonly Block[];
}

export type Warn = (text: string) => void;

/** Large enough that reading is sequential, small enough that a few in flight cost little. */
export const BLOCK_BYTES = 4 << 20;

export const compareTimes = (a: bigint, b: bigint): number => (a < b ? -1 : a > b ? 1 : 0);
export const earliest = (times: readonly bigint[]): bigint => times.reduce((a, b) => (b < a ? b : a), times[0] ?? 0n);
export const latest = (times: readonly bigint[]): bigint => times.reduce((a, b) => (b > a ? b : a), times[0] ?? 0n);
