// Sorts a map's points into the buckets of their hashed cells.

struct Params {
  count: u32,
  mask: u32,
  perMetre: f32,
}

struct Bucket {
  start: u32,
  end: atomic<u32>,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> buckets: array<Bucket>;
@group(0) @binding(1) var<storage, read_write> sorted: array<MapPoint>;
@group(0) @binding(2) var<storage, read_write> planes: array<LocalPlane>;
@group(0) @binding(3) var<storage, read> points: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> reserved: atomic<u32>;

fn bucketOf(i: u32) -> u32 {
  return hashOf(cellOf(points[i].xyz, params.perMetre)) & params.mask;
}

@compute @workgroup_size(GROUP)
fn measure(@builtin(global_invocation_index) i: u32) {
  if i < params.count { atomicAdd(&buckets[bucketOf(i)].end, 1); }
}

@compute @workgroup_size(GROUP)
fn reserve(@builtin(global_invocation_index) bucket: u32) {
  if bucket > params.mask { return; }
  let size = atomicLoad(&buckets[bucket].end);
  if size == 0 { return; }
  let start = atomicAdd(&reserved, size);
  buckets[bucket].start = start;
  atomicStore(&buckets[bucket].end, start);
}

@compute @workgroup_size(GROUP)
fn fill(@builtin(global_invocation_index) i: u32) {
  if i >= params.count { return; }
  let slot = atomicAdd(&buckets[bucketOf(i)].end, 1);
  sorted[slot] = MapPoint(points[i].xyz, i);
  planes[slot].weight = points[i].w;
  atomicStore(&planes[slot].state, UNVISITED);
}
