import type { Counters } from '../counters';

/** A binding must hold at least one element of its array, and this is room for the largest. */
const SMALLEST = 2048;
const MIB = 2 ** 20;

interface Block {
  readonly id: number;
  readonly buffer: GPUBuffer;
  readonly size: number;
  users: number;
}

/** One claim on a pooled buffer, which returns to its pool when the last claim is disposed. */
export class Lease implements Disposable {
  private held: Block | undefined;

  constructor(
    block: Block,
    private readonly release: (block: Block) => void,
  ) {
    block.users++;
    this.held = block;
  }

  get block(): Block {
    if (!this.held) throw new Error('GPU memory was used after it was disposed');
    return this.held;
  }

  share(): Lease {
    return new Lease(this.block, this.release);
  }

  [Symbol.dispose](): void {
    if (this.held && --this.held.users === 0) this.release(this.held);
    this.held = undefined;
  }
}

/** Buffers of one usage, in sizes that are powers of two. They come with whatever their last user left in them. */
export class Pool {
  private readonly free = new Map<number, Block[]>();
  readonly largest: number;
  private withheld: Block[] | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly usage: number,
    private readonly counters: Counters,
  ) {
    const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
    this.largest = 4 * Math.floor(Math.min(maxStorageBufferBindingSize, maxBufferSize) / 4);
  }

  sizeFor(bytes: number): number {
    if (bytes > this.largest) {
      const [needed, limit] = [Math.ceil(bytes / MIB), Math.floor(this.largest / MIB)];
      throw new RangeError(
        `too many points for this GPU: they need ${needed} MiB in one buffer and it binds ${limit}; use --backend cpu`,
      );
    }
    return Math.min(this.largest, 2 ** Math.ceil(Math.log2(Math.max(bytes, SMALLEST))));
  }

  take(bytes: number): Lease {
    const size = this.sizeFor(bytes);
    return new Lease(this.free.get(size)?.pop() ?? this.allocate(size), this.release);
  }

  /** Until `resume`, released buffers are not handed out again. */
  withhold(): void {
    this.withheld = [];
  }

  resume(): void {
    const blocks = this.withheld;
    this.withheld = undefined;
    blocks?.forEach(this.release);
  }

  private readonly release = (block: Block): void => {
    const blocks = this.withheld ?? this.free.get(block.size) ?? [];
    // The oldest goes out first, so that the same calls meet the same buffers and find their bind groups made.
    blocks.splice(blocks.findLastIndex(({ id }) => id > block.id) + 1, 0, block);
  };

  private allocate(size: number): Block {
    if (!this.free.has(size)) this.free.set(size, []);
    const id = this.counters.buffers_allocated++;
    return { id, size, users: 0, buffer: this.device.createBuffer({ label: `pooled ${id}`, size, usage: this.usage }) };
  }
}
