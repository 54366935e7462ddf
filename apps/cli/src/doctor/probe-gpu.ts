import { NoAdapterError, openCompute, type BackendChoice } from '@rigcal/compute';
import { causeOf } from '@rigcal/messages';

export type GpuState =
  | { readonly kind: 'hardware' | 'software'; readonly adapter: string }
  | { readonly kind: 'no Dawn' | 'no device'; readonly cause: string }
  | { readonly kind: 'no loader' | 'no driver' };

/** Node refuses a library that is no addon, but only once the system has found and loaded it. */
function hasVulkanLoader(): boolean {
  try {
    process.dlopen({ exports: {} }, 'libvulkan.so.1');
  } catch (error) {
    return /did not self-register/.test(causeOf(error));
  }
  return true;
}

async function adapterOf(choice: BackendChoice): Promise<string | undefined> {
  using compute = await openCompute(choice);
  return compute.backend === 'gpu' ? compute.adapter : undefined;
}

/** Opens a device and compiles the kernels, as a calibration would. */
export async function probeGpu(): Promise<GpuState> {
  try {
    const hardware = await adapterOf('auto');
    return { kind: hardware ? 'hardware' : 'software', adapter: hardware ?? (await adapterOf('gpu')) ?? '' };
  } catch (error) {
    if (!(error instanceof NoAdapterError)) return { kind: 'no device', cause: causeOf(error) };
    if (error.cause) return { kind: 'no Dawn', cause: causeOf(error.cause) };
    return { kind: process.platform === 'linux' && !hasVulkanLoader() ? 'no loader' : 'no driver' };
  }
}
