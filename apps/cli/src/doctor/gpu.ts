import { NoAdapterError, openCompute, type BackendChoice } from '@rigcal/compute';
import { causeOf } from '@rigcal/messages';
import type { Finding } from './finding';

type GpuState =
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

const DRIVER =
  "install your GPU's Vulkan driver: NVIDIA's own, or mesa-vulkan-drivers for AMD and Intel, whose users must be in the " +
  'group render. A container needs --gpus all -e NVIDIA_DRIVER_CAPABILITIES=all, or --device /dev/dri';

function adapterFinding(state: GpuState): Omit<Finding, 'subject'> {
  switch (state.kind) {
    case 'hardware':
      return { found: state.adapter };
    case 'software':
      return { found: `only a software one, which --backend gpu takes: ${state.adapter}`, fix: DRIVER };
    case 'no driver':
      return { found: 'none: there is no driver that WebGPU accepts', fix: DRIVER };
    case 'no loader':
      return {
        found: 'none: there is no Vulkan loader',
        fix: 'install it (sudo apt install libvulkan1), and run rigcal doctor again',
      };
    case 'no Dawn':
      return {
        found: `none: the package webgpu does not load (${state.cause})`,
        fix: 'install rigcal again on this machine. If the cause names GLIBC, it needs a newer Linux',
      };
    case 'no device':
      return { found: `one that fails (${state.cause})`, fix: 'update its driver, and until then use --backend cpu' };
  }
}

export const gpuFindings = (state: GpuState): Finding[] => [
  { subject: 'Adapter', ...adapterFinding(state) },
  ...(state.kind === 'no device'
    ? []
    : [{ subject: 'Backend', found: `${state.kind === 'hardware' ? 'gpu' : 'cpu'} by default` }]),
];
