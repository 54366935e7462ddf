import { compareTimes, type Block, type RecordedMessage, type Selection } from './recording';

const BLOCKS_AHEAD = 6;

/** Blocks that overlap in time wait for each other, up to this much. Past it, memory matters more than order. */
const MOST_WAITING_BYTES = 256 << 20;

/** Merges blocks sorted by their start. The next few are being read while the caller works. */
export async function* inReceiveOrder(
  blocks: readonly Block[],
  { wants = () => true, from, to }: Selection = {},
): AsyncGenerator<RecordedMessage> {
  const overlaps = (start: bigint, end: bigint) => end >= (from ?? end) && start <= (to ?? start);
  const reads: { block: Block; messages: Promise<RecordedMessage[]> }[] = [];
  let next = 0;
  function readAhead(): void {
    while (reads.length < BLOCKS_AHEAD && next < blocks.length) {
      const block = blocks[next++];
      if (!overlaps(block.start, block.end) || !block.topics.some(wants)) continue;
      const messages = block.read(wants);
      // A failure is reported when its turn comes.
      messages.catch(() => undefined);
      reads.push({ block, messages });
    }
  }

  let waiting: RecordedMessage[] = [];
  let open: Block[] = [];
  readAhead();
  try {
    for (let read; (read = reads.shift());) {
      const arrived = await read.messages;
      readAhead();
      waiting = waiting.concat(arrived).sort((a, b) => compareTimes(a.received, b.received));
      const horizon = reads.at(0)?.block.start;
      open = [...open, read.block].filter(({ end }) => horizon !== undefined && end > horizon);
      if (open.reduce((sum, { bytes }) => sum + bytes, 0) > MOST_WAITING_BYTES) open = [];
      const held = open.length === 0 ? -1 : waiting.findIndex(({ received }) => received > (horizon ?? received));
      for (const message of waiting.splice(0, held < 0 ? waiting.length : held)) {
        if (wants(message.topic) && overlaps(message.received, message.received)) yield message;
        else message.release();
      }
    }
  } finally {
    await Promise.allSettled(reads.map(({ messages }) => messages));
  }
}
