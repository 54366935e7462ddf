import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Finding } from './finding';
import type { GpuState } from './probe-gpu';

const PATIENCE_MS = 120_000;

/** In a process of its own, where Dawn's warnings are not seen, and a driver may crash or hang. */
export async function examineGpu(): Promise<GpuState> {
  const child = fork(process.argv[1], ['probe-gpu'], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    execArgv: [],
    timeout: PATIENCE_MS,
  });
  let state: GpuState | undefined;
  child.once('message', (message: GpuState) => (state = message));
  const [code, signal] = await once(child, 'close');
  return state ?? { kind: 'no device', cause: `trying it ended with ${signal ?? code}` };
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
