/** Smaller buffers are left to the garbage collector. Larger ones are rounded up to this, so that they fit again. */
const GRAIN = 1 << 18;
const MOST_SPARE_BYTES = 64 << 20;

/** Buffers for reading into, used again once their messages are released. */
export class BufferPool {
  private readonly spare: ArrayBuffer[] = [];
  private readonly lent = new WeakSet<ArrayBufferLike>();

  take(size: number): Buffer {
    if (size < GRAIN) return Buffer.allocUnsafe(size);
    const fitting = this.spare.findLastIndex(({ byteLength }) => byteLength >= size && byteLength <= 2 * size);
    const memory = fitting < 0 ? new ArrayBuffer(GRAIN * Math.ceil(size / GRAIN)) : this.spare.splice(fitting, 1)[0];
    this.lent.add(memory);
    return Buffer.from(memory, 0, size);
  }

  /** Detaches it first, so that a view kept by mistake turns empty and never shows another message's bytes. */
  recycle(memory: ArrayBufferLike): void {
    if (!this.lent.delete(memory)) return;
    this.spare.push(structuredClone(memory as ArrayBuffer, { transfer: [memory as ArrayBuffer] }));
    while (this.spare.reduce((sum, { byteLength }) => sum + byteLength, 0) > MOST_SPARE_BYTES) this.spare.shift();
  }
}
