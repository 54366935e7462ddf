import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';

export class NoAdapterError extends Error {}

const REMEDY = "install your GPU's Vulkan driver and the Vulkan loader (libvulkan1), or use --backend cpu";

/** Dawn then clears workgroup memory itself. SwiftShader takes seconds to compile each kernel's clearing. */
const DAWN_OPTIONS = ['disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension'];

/** Dawn hangs if this is collected while a device lives. */
let instance: GPU | undefined;

async function requestAdapter(): Promise<GPUAdapter | null> {
  // Mesa's drivers complain on the console where this is unset.
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const { create } = await import('webgpu');
  instance ??= create(DAWN_OPTIONS);
  return instance.requestAdapter({ powerPreference: 'high-performance' });
}

export async function requireAdapter(): Promise<GPUAdapter> {
  const adapter = await requestAdapter().catch((cause: Error) => {
    throw new NoAdapterError(`WebGPU did not load (${cause.message.split('\n')[0]}): ${REMEDY}`, { cause });
  });
  if (!adapter) throw new NoAdapterError(`no WebGPU adapter was found: ${REMEDY}`);
  return adapter;
}

/** Dawn's start-up warnings cannot be turned off, so it stays unloaded where Linux shows no graphics device. */
const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || readdirSync('/dev').some((name) => /^(dri|dxg|kgsl|mali|nv(?!me|ram))/.test(name));

export async function findHardwareAdapter(): Promise<GPUAdapter | null> {
  const adapter = mayHaveGpu() ? await requestAdapter().catch(() => null) : null;
  return adapter?.info.isFallbackAdapter ? null : adapter;
}
