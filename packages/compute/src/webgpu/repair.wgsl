// Hands the map points that f32 could not decide to the host, and takes its decisions back.

struct Params {
  count: u32,
  mask: u32,
  radius: f32,
  perMetre: f32,
  capacity: u32,
}

// The host receives the point and its neighbours, and returns the same record with the plane and state filled in.
struct Case {
  position: vec3f,
  slot: u32,
  normal: vec3f,
  offset: f32,
  roughness: f32,
  state: u32,
  count: u32,
  neighbours: array<vec4f, NEIGHBOURS>,
}

struct Cases {
  count: atomic<u32>,
  list: array<Case>,
}

var<immediate> params: Params;
@group(0) @binding(3) var<storage, read_write> cases: Cases;

@compute @workgroup_size(GROUP)
fn collect(@builtin(global_invocation_index) slot: u32) {
  if slot >= params.count || atomicLoad(&planes[slot].state) != UNDECIDED { return; }
  let at = atomicAdd(&cases.count, 1);
  if at >= params.capacity { return; }
  let count = search(sorted[slot].position, params.radius, NEIGHBOURS);
  cases.list[at].position = sorted[slot].position;
  cases.list[at].slot = slot;
  cases.list[at].count = count;
  for (var n = 0u; n < count; n++) { cases.list[at].neighbours[n] = neighbour(n); }
}

@compute @workgroup_size(GROUP)
fn apply(@builtin(global_invocation_index) at: u32) {
  if at >= min(atomicLoad(&cases.count), params.capacity) { return; }
  let slot = cases.list[at].slot;
  planes[slot].normal = cases.list[at].normal;
  planes[slot].offset = cases.list[at].offset;
  planes[slot].roughness = cases.list[at].roughness;
  atomicStore(&planes[slot].state, cases.list[at].state);
}
