import {
  checkLimit,
  decodeCdr,
  decodeRos1,
  InputError,
  isCloudType,
  type MessageTypes,
  type TypeName,
} from '@rigcal/messages';
import { isShared } from '@rigcal/threads';
import { earliest, latest, type Block, type RecordedMessage, type RecordedTopic } from '../recording';
import type { Lease } from './buffer-pool';
import { inflateZstd, isZstd } from './compression';

/** A topic within one file. */
export interface Channel extends RecordedTopic {
  readonly encoding: string;
  count: number;
}

export const createChannel = (topic: string, type: string, encoding: string): Channel => ({
  name: topic.startsWith('/') ? topic : `/${topic}`,
  type: type.replace(/^(\w+)\/(\w+)$/, '$1/msg/$2'),
  encoding,
  count: 0,
});

export interface Entry {
  readonly channel: Channel;
  readonly received: bigint;
}

export interface StoredMessage extends Entry {
  readonly data: Uint8Array;
}

/** Counts a block's messages, for a file that has no index to say what it holds. */
export function tally(entries: readonly Entry[]): Pick<Block, 'start' | 'end' | 'topics'> {
  for (const { channel } of entries) channel.count++;
  const times = entries.map(({ received }) => received);
  return {
    start: earliest(times),
    end: latest(times),
    topics: [...new Set(entries.map(({ channel }) => channel.name))],
  };
}

/** CDR aligns its values from the end of a 4-byte header. Where memory agrees, arrays are read without a loop. */
function alignedCopy(data: Uint8Array): Uint8Array {
  const copy = Buffer.allocUnsafe(4 + data.length).subarray(4);
  copy.set(data);
  return copy;
}

class EncodedMessage implements RecordedMessage {
  readonly topic: string;
  readonly type: string;
  private readonly encoding: string;

  constructor(
    channel: Channel,
    readonly received: bigint,
    private readonly data: Uint8Array,
    readonly release: () => void,
  ) {
    ({ name: this.topic, type: this.type, encoding: this.encoding } = channel);
  }

  get isLent(): boolean {
    return isShared(this.data);
  }

  decode<Type extends TypeName>(type: Type): MessageTypes[Type] {
    // Arrays in a message are views of its bytes. Only clouds are worth keeping a whole block alive for.
    const data = isCloudType(type) ? this.data : alignedCopy(this.data);
    if (this.encoding === 'cdr') return decodeCdr(type, data);
    if (this.encoding === 'ros1') return decodeRos1(type, data);
    throw new InputError(`it is encoded as ${this.encoding}, not cdr or ros1`);
  }
}

/** The lease ends when all of them are released. */
export async function toRecorded(stored: readonly StoredMessage[], lease: Lease): Promise<RecordedMessage[]> {
  const unreleased = new Set(stored);
  if (unreleased.size === 0) lease.end();
  const messages = [];
  for (const each of stored) {
    const { channel, received, data } = each;
    checkLimit('messageBytes', data.length, `a message on ${channel.name}`);
    // No CDR message begins as zstd does, so a bag compressed by message needs no metadata to say so.
    const bytes = channel.encoding === 'cdr' && isZstd(data) ? await inflateZstd(data, 'messageBytes') : data;
    const release = () => {
      if (unreleased.delete(each) && unreleased.size === 0) lease.end();
    };
    messages.push(new EncodedMessage(channel, received, bytes, release));
  }
  return messages;
}
