/** Smaller buffers are not worth a trip to another thread. */
const LEAST_BYTES = 1 << 18;
/** Buffers are rounded up to this, so that they fit again. */
const GRAIN = 1 << 20;
const MOST_BYTES = 256 << 20;

/**
 * Memory that worker threads can read, used over and over. The garbage collector overlooks shared memory, so a
 * recording may add only a fixed amount, and later recordings use it too. Readers who never give any back end up with
 * ordinary buffers.
 */
export class BufferPool {
  private static readonly spare: SharedArrayBuffer[] = [];
  private allotted = 0;

  take(size: number): SharedArrayBuffer | undefined {
    if (size < LEAST_BYTES) return undefined;
    const fitting = BufferPool.spare.findLastIndex(({ byteLength }) => byteLength >= size);
    if (fitting >= 0) return BufferPool.spare.splice(fitting, 1)[0];
    const bytes = GRAIN * Math.ceil(size / GRAIN);
    if (this.allotted + bytes > MOST_BYTES) return undefined;
    this.allotted += bytes;
    return new SharedArrayBuffer(bytes);
  }

  giveBack(memory: readonly SharedArrayBuffer[]): void {
    BufferPool.spare.push(...memory);
  }
}

/** The memory of one block of a bag. */
export class Lease {
  private readonly taken: SharedArrayBuffer[] = [];

  constructor(private readonly pool: BufferPool) {}

  share(size: number): Buffer | undefined {
    const memory = this.pool.take(size);
    if (memory) this.taken.push(memory);
    return memory && Buffer.from(memory, 0, size);
  }

  take(size: number): Buffer {
    return this.share(size) ?? Buffer.allocUnsafe(size);
  }

  end(): void {
    this.pool.giveBack(this.taken.splice(0));
  }
}
