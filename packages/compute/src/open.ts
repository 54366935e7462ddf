import type { Compute } from './compute';
import { createCpuCompute } from './cpu';
import { announceBackend } from './profile';
import { createGpuCompute } from './webgpu';
import { findHardwareAdapter, requireAdapter } from './webgpu/adapter';

export { NoAdapterError } from './webgpu/adapter';

export const BACKEND_CHOICES = ['auto', 'gpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

/** `auto` takes a hardware adapter, else the CPU. `gpu` also accepts a software adapter, and never falls back. */
export async function openCompute(choice: BackendChoice): Promise<Compute> {
  const adapter = choice !== 'cpu' && (await (choice === 'gpu' ? requireAdapter() : findHardwareAdapter()));
  const compute = adapter ? await createGpuCompute(adapter) : createCpuCompute();
  announceBackend(compute);
  return compute;
}
