/** WebGPU's flag values. Dawn's binding does not make them globals, and a library should not either. */
export const BufferUsage = {
  MAP_READ: 0x1,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  STORAGE: 0x80,
  QUERY_RESOLVE: 0x200,
} as const;
export const COMPUTE_STAGE = 0x4;
export const MAP_READ_MODE = 0x1;
