import type { Compute } from './compute';
import { createCpuCompute } from './cpu';

export const BACKEND_CHOICES = ['auto', 'gpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

export class NoAdapterError extends Error {}

export async function openCompute(choice: BackendChoice): Promise<Compute> {
  if (choice === 'gpu') throw new NoAdapterError('no WebGPU adapter was found');
  return createCpuCompute();
}
