/** Work done since the backend was opened. */
export const newCounters = () => ({
  queries: 0,
  normals_computed: 0,
  /** Normals that f32 could not decide and the CPU settled. */
  normals_repaired: 0,
  plane_residuals: 0,
  dispatches: 0,
  read_backs: 0,
  bytes_uploaded: 0,
  bytes_read_back: 0,
  buffers_allocated: 0,
});

export type Counters = ReturnType<typeof newCounters>;
