import { BufferUsage } from './flags';

/** Passes beyond this many between two read-backs go untimed. */
const MOST_PASSES = 256;
const PASS_BYTES = 16;

/** Times compute passes by the device's clock. Their timestamps travel at the end of the next read-back. */
export class PassTimer {
  seconds = 0;
  private passes = 0;
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;

  constructor(device: GPUDevice) {
    this.querySet = device.createQuerySet({ label: 'pass times', type: 'timestamp', count: 2 * MOST_PASSES });
    this.resolved = device.createBuffer({
      label: 'pass times',
      size: PASS_BYTES * MOST_PASSES,
      usage: BufferUsage.QUERY_RESOLVE | BufferUsage.COPY_SRC,
    });
  }

  /** What the next read-back must make room for. */
  get bytes(): number {
    return PASS_BYTES * this.passes;
  }

  nextPass(): GPUComputePassDescriptor {
    if (this.passes === MOST_PASSES) return {};
    const first = 2 * this.passes++;
    return {
      timestampWrites: { querySet: this.querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 },
    };
  }

  copyTo(encoder: GPUCommandEncoder, staging: GPUBuffer, offset: number): void {
    encoder.resolveQuerySet(this.querySet, 0, 2 * this.passes, this.resolved, 0);
    encoder.copyBufferToBuffer(this.resolved, 0, staging, offset, this.bytes);
    this.passes = 0;
  }

  add(timestamps: ArrayBuffer): void {
    const times = new BigInt64Array(timestamps);
    for (let at = 0; at < times.length; at += 2) this.seconds += Number(times[at + 1] - times[at]) / 1e9;
  }
}
