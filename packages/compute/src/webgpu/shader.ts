import { COMPUTE_STAGE } from './flags';
import type { Lease } from './pool';

/** A shader's storage buffers, and the fields of its `Params`, under the names that its WGSL gives them. */
export type Buffers = Readonly<Record<string, Lease>>;
export type Params = Readonly<Record<string, number>>;

const MAX_BIND_GROUPS = 1024;

const BINDING = /@binding\((\d+)\) var<storage, (read|read_write)> (\w+)/g;
const ENTRY_POINT = /@compute [^\n]*\nfn (\w+)/g;
const PARAMS = /struct Params \{[^}]*/;
const FIELD = /^ +(\w+): (\w+),/gm;

/** The kernels of one WGSL module. They share a layout, which is read from the source. */
export class Shader {
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private readonly bindGroups = new Map<string, GPUBindGroup>();
  private readonly bindings: { binding: number; name: string; type: GPUBufferBindingType }[];
  private readonly fields: { name: string; type: string }[];
  private readonly layout: GPUBindGroupLayout;
  private readonly words: Uint32Array<ArrayBuffer>;
  private readonly floats: Float32Array;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
    private readonly code: string,
  ) {
    this.bindings = [...code.matchAll(BINDING)].map(([, binding, access, name]) => ({
      binding: Number(binding),
      name,
      type: access === 'read' ? 'read-only-storage' : 'storage',
    }));
    this.fields = [...(PARAMS.exec(code)?.[0] ?? '').matchAll(FIELD)].map(([, name, type]) => ({ name, type }));
    this.words = new Uint32Array(this.fields.length);
    this.floats = new Float32Array(this.words.buffer);
    this.layout = device.createBindGroupLayout({
      label,
      entries: this.bindings.map(({ binding, type }) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
    });
  }

  async compile(): Promise<void> {
    const { device, label, code, words } = this;
    const module = device.createShaderModule({ label, code });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.layout], immediateSize: words.byteLength });
    await Promise.all(
      [...code.matchAll(ENTRY_POINT)].map(async ([, entryPoint]) => {
        const descriptor = { label: `${label}.${entryPoint}`, layout, compute: { module, entryPoint } };
        this.pipelines.set(entryPoint, await device.createComputePipelineAsync(descriptor));
      }),
    );
  }

  pipeline(kernel: string): GPUComputePipeline {
    const pipeline = this.pipelines.get(kernel);
    if (!pipeline) throw new Error(`the ${this.label} shader has no kernel ${kernel}`);
    return pipeline;
  }

  /** Pooled buffers come round again and again, and so do their bind groups. */
  bindGroup(buffers: Buffers): GPUBindGroup {
    const { bindings, bindGroups, label, layout } = this;
    const key = bindings.map(({ name }) => buffers[name].block.id).join();
    let group = bindGroups.get(key);
    if (!group) {
      const entries = bindings.map(({ binding, name }) => ({
        binding,
        resource: { buffer: buffers[name].block.buffer },
      }));
      if (bindGroups.size === MAX_BIND_GROUPS) bindGroups.clear();
      bindGroups.set(key, (group = this.device.createBindGroup({ label, layout, entries })));
    }
    return group;
  }

  /** Valid until the next call. Fields that are not given are zero. */
  pack(params: Params): Uint32Array<ArrayBuffer> {
    this.fields.forEach(({ name, type }, at) => ((type === 'f32' ? this.floats : this.words)[at] = params[name] ?? 0));
    return this.words;
  }
}
