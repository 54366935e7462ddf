// Fits every plane of a map.

struct Params {
  count: u32,
  mask: u32,
  radius: f32,
  perMetre: f32,
  leastNeighbours: u32,
}

var<immediate> params: Params;

@compute @workgroup_size(TILE)
fn fitAll(@builtin(global_invocation_index) slot: u32) {
  if slot < params.count { atomicStore(&planes[slot].state, fitPlane(slot)); }
}
