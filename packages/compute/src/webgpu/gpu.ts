import { newCounters } from '../counters';
import { BufferUsage, MAP_READ_MODE } from './flags';
import { PassTimer } from './pass-timer';
import { Pool, type Lease } from './pool';
import { Shader, type Buffers, type Params } from './shader';
import { SOURCES, type ShaderName } from './shaders';

const ERROR_FILTERS = ['validation', 'out-of-memory'] as const;
/** Dawn stages small writes in memory that it reuses once they are submitted, which is three times faster. */
const WRITE_BYTES = 2 ** 21;

/**
 * A device with one encoder, which every caller records into and the next read-back submits. An error loses all that
 * was recorded with it, whoever recorded it, so after one every read-back throws.
 */
export class Gpu implements Disposable {
  readonly counters = newCounters();
  readonly storage: Pool;
  readonly timer: PassTimer | undefined;
  private readonly staging: Pool;
  private readonly shaders: Record<string, Shader> = {};
  private readonly maxGroups: number;
  private encoder: GPUCommandEncoder | undefined;
  private pass: GPUComputePassEncoder | undefined;
  private failure: Error | undefined;

  private constructor(readonly device: GPUDevice) {
    this.storage = new Pool(device, BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.COPY_DST, this.counters);
    this.staging = new Pool(device, BufferUsage.MAP_READ | BufferUsage.COPY_DST, this.counters);
    if (device.features.has('timestamp-query')) this.timer = new PassTimer(device);
    this.maxGroups = device.limits.maxComputeWorkgroupsPerDimension;
    void device.lost.then(({ message }) => this.fail(`the GPU was lost: ${message}`));
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
  }

  static async open(device: GPUDevice): Promise<Gpu> {
    const gpu = new Gpu(device);
    const compiled = Object.entries(SOURCES).map(([name, code]) =>
      (gpu.shaders[name] = new Shader(device, name, code)).compile(),
    );
    await gpu.confirm(Promise.all(compiled));
    return gpu;
  }

  upload(data: ArrayBufferView): Lease {
    const lease = this.storage.take(data.byteLength);
    for (let at = 0; at < data.byteLength; at += WRITE_BYTES) {
      if (at > 0) this.device.queue.submit([]);
      const bytes = Math.min(WRITE_BYTES, data.byteLength - at);
      this.device.queue.writeBuffer(lease.block.buffer, at, data.buffer, data.byteOffset + at, bytes);
    }
    this.counters.bytes_uploaded += data.byteLength;
    return lease;
  }

  /** A buffer whose first `zeroed` bytes are zero. */
  take(bytes: number, zeroed = 0): Lease {
    const lease = this.storage.take(bytes);
    if (zeroed > 0) this.outsidePass().clearBuffer(lease.block.buffer, 0, zeroed);
    return lease;
  }

  copy(from: Lease, to: Lease, bytes: number, toOffset = 0): void {
    this.outsidePass().copyBufferToBuffer(from.block.buffer, 0, to.block.buffer, toOffset, bytes);
  }

  /** Runs kernels in the order given, each on at least its number of workgroups (rounded up). */
  run(name: ShaderName, buffers: Buffers, params: Params, kernels: Readonly<Record<string, number>>): void {
    const shader = this.shaders[name];
    const pass = (this.pass ??= this.outsidePass().beginComputePass(this.timer?.nextPass()));
    pass.setBindGroup(0, shader.bindGroup(buffers));
    pass.setImmediates(0, shader.pack(params));
    for (const [kernel, groups] of Object.entries(kernels)) {
      if (groups === 0) continue;
      const lines = Math.ceil(groups / this.maxGroups);
      pass.setPipeline(shader.pipeline(kernel));
      pass.dispatchWorkgroups(Math.ceil(groups / lines), lines);
      this.counters.dispatches++;
    }
  }

  /** Lets the device start on what is recorded. */
  submit(): void {
    this.device.queue.submit([this.outsidePass().finish()]);
    this.encoder = undefined;
    this.storage.resume();
  }

  /** Submits at once, so `source` may be disposed before the bytes arrive. */
  async read(source: Lease, bytes: number): Promise<ArrayBuffer> {
    const timesAt = 8 * Math.ceil(bytes / 8);
    const timeBytes = this.timer?.bytes ?? 0;
    using staging = this.staging.take(timesAt + timeBytes);
    const { buffer } = staging.block;
    this.copy(source, staging, bytes);
    this.timer?.copyTo(this.outsidePass(), buffer, timesAt);
    this.submit();
    this.counters.read_backs++;
    this.counters.bytes_read_back += bytes;
    await this.confirm(buffer.mapAsync(MAP_READ_MODE, 0, timesAt + timeBytes));
    const copy = buffer.getMappedRange(0, bytes).slice(0);
    if (timeBytes > 0) this.timer?.add(buffer.getMappedRange(timesAt, timeBytes));
    buffer.unmap();
    return copy;
  }

  [Symbol.dispose](): void {
    this.fail('the GPU was used after it was disposed');
    this.device.destroy();
  }

  private outsidePass(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    if (!this.encoder) {
      this.encoder = this.device.createCommandEncoder();
      // An upload overtakes what is recorded, so it must not be given a buffer that recorded commands use.
      this.storage.withhold();
    }
    return this.encoder;
  }

  /** Waits for some work, and throws if anything asked of the device so far went wrong. */
  private async confirm(work: Promise<unknown>): Promise<void> {
    const scopes = ERROR_FILTERS.map(() => this.device.popErrorScope());
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
    const [done, ...reports] = await Promise.allSettled([work, ...scopes]);
    for (const report of reports) {
      if (report.status === 'fulfilled' && report.value) this.fail(`the GPU failed: ${report.value.message}`);
    }
    if (done.status === 'rejected') this.fail(`the GPU failed: ${done.reason}`);
    if (this.failure) throw this.failure;
  }

  private fail(message: string): void {
    this.failure ??= new Error(message);
  }
}
