import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';

export class NoAdapterError extends Error {}

const REMEDY = "install your GPU's Vulkan driver and the Vulkan loader (libvulkan1), or use --backend cpu";

/**
 * Dawn then clears workgroup memory itself, as SwiftShader takes seconds to compile each kernel's clearing. It also
 * stops rounding timestamps to steps that are longer than most kernels.
 */
const DAWN_OPTIONS = [
  'disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension,timestamp_quantization',
];

/** The manifests of software drivers, for the Vulkan loader. Dawn prints warnings on meeting lavapipe, even unused. */
const SOFTWARE_DRIVERS = '*lvp_icd*,*swiftshader_icd*';

/** Dawn hangs if one of these is collected while a device lives. Each keeps the drivers that it first found. */
const instances: Partial<Record<'any' | 'hardware', GPU>> = {};

async function requestAdapter(drivers: keyof typeof instances): Promise<GPUAdapter | null> {
  // Mesa's drivers complain on the console where this is unset.
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const { create } = await import('webgpu');
  const isFiltered = drivers === 'hardware' && process.env.VK_LOADER_DRIVERS_DISABLE === undefined;
  if (isFiltered) process.env.VK_LOADER_DRIVERS_DISABLE = SOFTWARE_DRIVERS;
  try {
    return await (instances[drivers] ??= create(DAWN_OPTIONS)).requestAdapter({ powerPreference: 'high-performance' });
  } finally {
    if (isFiltered) delete process.env.VK_LOADER_DRIVERS_DISABLE;
  }
}

export async function requireAdapter(): Promise<GPUAdapter> {
  const adapter = await requestAdapter('any').catch((cause: Error) => {
    throw new NoAdapterError(`WebGPU did not load (${cause.message.split('\n')[0]}): ${REMEDY}`, { cause });
  });
  if (!adapter) throw new NoAdapterError(`no WebGPU adapter was found: ${REMEDY}`);
  return adapter;
}

/** Dawn's start-up warnings cannot be turned off, so it stays unloaded where Linux shows no graphics device. */
const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || readdirSync('/dev').some((name) => /^(dri|dxg|kgsl|mali|nv(?!me|ram))/.test(name));

export async function findHardwareAdapter(): Promise<GPUAdapter | null> {
  const adapter = mayHaveGpu() ? await requestAdapter('hardware').catch(() => null) : null;
  return adapter?.info.isFallbackAdapter ? null : adapter;
}
