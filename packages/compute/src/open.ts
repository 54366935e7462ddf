import type { Compute } from './compute';
import { createCpuCompute } from './cpu';
import { createGpuCompute } from './webgpu';
import { findHardwareAdapter, requireAdapter } from './webgpu/adapter';

export { NoAdapterError } from './webgpu/adapter';

export const BACKEND_CHOICES = ['auto', 'gpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

/** `auto` takes a hardware adapter, else the CPU. `gpu` also accepts a software adapter, and never falls back. */
export async function openCompute(choice: BackendChoice): Promise<Compute> {
  if (choice === 'cpu') return createCpuCompute();
  const adapter = await (choice === 'gpu' ? requireAdapter() : findHardwareAdapter());
  return adapter ? createGpuCompute(adapter) : createCpuCompute();
}
